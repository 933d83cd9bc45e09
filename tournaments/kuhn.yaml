# Kuhn poker, ranked by mean score. With no seed, no bot can work out the deals.
game: games/kuhn.yaml
bots: [all, optimal, uniform, {name: mcts, params: {playouts: 50}}]
games: 2000
