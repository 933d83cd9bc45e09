# The three baselines and a random bot. Each deal starts with four random moves, since hard never
# varies its play.
game: connect_four
bots: [all, uniform]
games: 12
openings: 4
seed: 1
