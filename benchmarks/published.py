"""What Rosenthal and Sattizahn (2017) report for one bot against so many dummies."""

GAMES = 9030
DUMMIES = (1, 3, 10, 40, 100)
FIGURES = {
    "simple_minded": {
        "win_rate": (0.919, 0.702, 0.597, 0.851, 0.783),
        "rounds_to_win": (44.6, 99.6, 257.3, 778.8, 1357.5),
        "rounds_to_win_sd": (34.3, 67.8, 152.0, 313.0, 549.5),
    },
    "simple_minded_bold": {
        "win_rate": (0.932, 0.764, 0.764, 0.883, 0.789),
        "rounds_to_win": (43.6, 108.1, 288.3, 730.8, 1274.7),
        "rounds_to_win_sd": (33.9, 85.6, 189.7, 304.2, 518.7),
    },
}
