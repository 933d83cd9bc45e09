# Both seats see every move. Payoffs are what Y pays X; the value is 3.
seats: [X, Y]
tree:
  seat: X
  actions:
    L:
      seat: Y
      actions:
        L: 7
        M: 3
        R:
          seat: X
          actions: {L: -1, R: 4}
    R:
      seat: Y
      actions: {R: 2}
