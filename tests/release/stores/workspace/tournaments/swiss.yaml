game: nim_rand
format: swiss
rounds: 2
bots: [first, last, mixed, cycler, {name: mixed, as: wild, params: {bias: 0}}]
games: 4
seed: 2
ratings: elo
