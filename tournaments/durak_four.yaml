# Every table of four Durak bots. Each deal is played from all four seats.
# With no seed, no bot can work out the deals.
game: durak
seats: 4
bots: [all, uniform]
games: 160
