# Not zero-sum, so each cell has both payoffs: the row's seat first.
columns: [cooperate, defect]
matrix:
  cooperate: [[3, 3], [0, 5]]
  defect: [[5, 0], [1, 1]]
