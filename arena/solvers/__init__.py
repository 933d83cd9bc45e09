"""Perfect play in two-seat, constant-sum games, through the game interface alone."""
