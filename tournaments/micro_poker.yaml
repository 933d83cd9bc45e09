# Ranked by mean score. With no seed, no bot can work out the deals.
game: micro_poker
bots: [all, optimal, uniform]
games: 2000
