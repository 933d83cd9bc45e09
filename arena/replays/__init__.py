"""A stored game, shown step by step or given to a bot for debugging."""
