# The first seat picks the row, and wins the payoff from the second.
columns: [rock, paper, scissors]
matrix:
  rock: [0, -1, 1]
  paper: [1, 0, -1]
  scissors: [-1, 1, 0]
