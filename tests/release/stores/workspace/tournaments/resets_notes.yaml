game: {name: pig, goal: 12}
bots: [resets_notes, mixed]
games: 12
seed: 12
