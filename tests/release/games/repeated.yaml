rows: [up, down]
columns: [left, middle, right]
rounds: 2
matrix:
  - [[3, 3], [1/3, 5], [0, -0.5]]
  - [[5, 0], [1, 1], [-2, 2]]
