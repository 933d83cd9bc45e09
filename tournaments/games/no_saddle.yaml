# No saddle point: both seats mix evenly, and the value is 1/2.
matrix:
  - [1, 0]
  - [0, 1]
