# Nim with a coin. `arena solve nim_rand` shows what optimal plays.
game: nim_rand
bots: [all, optimal, uniform, {name: mcts, params: {playouts: 30}}]
games: 200
seed: 1
