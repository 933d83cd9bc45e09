"""Tournament files, and what they ask for."""
