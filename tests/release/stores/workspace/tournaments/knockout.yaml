game: micro_poker
format: knockout
bots: [mixed, first, last]
games: 4
seed: 3
