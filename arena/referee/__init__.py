"""Playing a batch of games between bots, wherever those run."""
