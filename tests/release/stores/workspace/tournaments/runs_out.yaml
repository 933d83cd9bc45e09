game: {name: pig, goal: 12}
bots: [runs_out, mixed]
games: 12
seed: 14
