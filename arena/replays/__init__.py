"""One game at a time: watching a stored one, debugging a bot in it, or playing in person."""
