matrix:
  share: [[3, 3], [1/3, 5]]
  grab: [[5, 1/3], [1, 1]]
