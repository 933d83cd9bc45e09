"""Games: the interface, the built-in rules and game files. They know nothing of bots."""
