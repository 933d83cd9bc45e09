game: {name: durak, deck: 24}
bots: [first, mixed]
games: 4
