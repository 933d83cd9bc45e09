game: {name: games/dilemma.yaml, rounds: 3}
bots: [mixed, cycler]
games: 4
seed: 9
