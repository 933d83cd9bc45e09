# The repeated prisoner's dilemma, ranked by mean score.
game: {name: games/prisoners_dilemma.yaml, rounds: 200}
bots: all
games: 100
seed: 7
