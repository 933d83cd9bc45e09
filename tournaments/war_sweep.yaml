# The study of Rosenthal and Sattizahn: one simple_minded against 1 to 100 dummies.
game: war
format: lineup
lineup: {simple_minded: 1, dummie: 1..100}
games: 1000
stop_early: true
trusted: true
seed: 7
