# The goal is small, so that optimal solves the game in a moment as it loads.
game: {name: pig, goal: 25}
bots: [all, {name: hold_at, as: hold_at_10, params: {limit: 10}}, optimal, uniform]
games: 300
seed: 1
