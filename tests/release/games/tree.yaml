seats: [X, Y]
tree:
  chance:
    high:
      probability: 25%
      seat: X
      actions:
        hold: {seat: Y, infoset: held, actions: {fold: 10, see: 30}}
    low:
      probability: 3/4
      payoff: 1/2
      seat: X
      actions:
        fold: {payoff: -20}
        hold: {seat: Y, infoset: held, actions: {fold: 10, see: -40}}
