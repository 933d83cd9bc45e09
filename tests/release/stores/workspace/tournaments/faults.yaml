game: {name: war, max_rounds: 5}
seats: 3
bots: [crashes, cheats, unloadable, mixed]
games: 12
seed: 5
