game: {name: war, max_rounds: 8}
format: lineup
lineup: {last: 1, mixed: 1..3}
games: 4
seed: 4
stop_early: true
rank_by: wins
