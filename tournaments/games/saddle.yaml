# The second row and the first column make a saddle point, of value -2.
matrix:
  - [-8, -8]
  - [-2, 3]
