game: {name: war, max_rounds: 6}
bots: [hangs, last]
games: 8
seed: 11
limits: {move_ms: 100}
