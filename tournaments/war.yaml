# Every WAR bot against every other. A file dropped into bots/war/ joins in.
game: war
bots: all
games: 200
seed: 7
