game: nim_rand
bots: [global_notes, mixed]
games: 8
seed: 10
