game: {name: pig, goal: 12}
bots: [draws, mixed]
games: 12
seed: 13
