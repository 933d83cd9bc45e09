# Every pair of Durak bots. Each deal is played from both seats.
# With no seed, no bot can work out the deals.
game: durak
bots: [all, uniform]
games: 120
