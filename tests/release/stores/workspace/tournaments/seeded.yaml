game: {name: war, max_rounds: 14}
bots: [first, mixed, {name: mixed, as: wild, params: {bias: 0}}]
games: 6
seed: 7
limits: {move_ms: 2000, memory_mb: 512}
