# The three baselines and a random bot. Each deal starts with four random moves, since hard never
# varies its play.
game: othello
bots: [all, uniform]
games: 10
openings: 4
seed: 1
