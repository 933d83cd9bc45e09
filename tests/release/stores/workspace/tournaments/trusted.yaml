game: {name: pig, goal: 12}
bots: [mixed, cycler]
games: 6
seed: 6
trusted: true
ratings: trueskill_online
