# Kuhn poker. Each seat antes 1 and is dealt one of J, Q and K, and there is one bet of 1.
# An information set is named by the seat's own card and the actions so far.
# Payoffs are what the second seat pays the first; the value is -1/18.
seats: [first, second]
tree:
  chance: # with no probabilities, the six deals are equally likely
    JQ:
      seat: first
      infoset: J
      actions:
        check:
          seat: second
          infoset: Q check
          actions:
            check: -1
            bet: {seat: first, infoset: J check bet, actions: {fold: -1, call: -2}}
        bet: {seat: second, infoset: Q bet, actions: {fold: 1, call: -2}}
    JK:
      seat: first
      infoset: J
      actions:
        check:
          seat: second
          infoset: K check
          actions:
            check: -1
            bet: {seat: first, infoset: J check bet, actions: {fold: -1, call: -2}}
        bet: {seat: second, infoset: K bet, actions: {fold: 1, call: -2}}
    QJ:
      seat: first
      infoset: Q
      actions:
        check:
          seat: second
          infoset: J check
          actions:
            check: 1
            bet: {seat: first, infoset: Q check bet, actions: {fold: -1, call: 2}}
        bet: {seat: second, infoset: J bet, actions: {fold: 1, call: 2}}
    QK:
      seat: first
      infoset: Q
      actions:
        check:
          seat: second
          infoset: K check
          actions:
            check: -1
            bet: {seat: first, infoset: Q check bet, actions: {fold: -1, call: -2}}
        bet: {seat: second, infoset: K bet, actions: {fold: 1, call: -2}}
    KJ:
      seat: first
      infoset: K
      actions:
        check:
          seat: second
          infoset: J check
          actions:
            check: 1
            bet: {seat: first, infoset: K check bet, actions: {fold: -1, call: 2}}
        bet: {seat: second, infoset: J bet, actions: {fold: 1, call: 2}}
    KQ:
      seat: first
      infoset: K
      actions:
        check:
          seat: second
          infoset: Q check
          actions:
            check: 1
            bet: {seat: first, infoset: K check bet, actions: {fold: -1, call: 2}}
        bet: {seat: second, infoset: Q bet, actions: {fold: 1, call: 2}}
