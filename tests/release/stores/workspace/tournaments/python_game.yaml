game: games/race.py
bots: [mixed, cycler]
games: 4
seed: 8
