# The three baselines and a random bot, two at a table. For one table of four, add seats: 4.
# Each deal starts with three random turns, since hard never varies its play.
game: tron
bots: [all, uniform]
games: 12
openings: 3
seed: 1
