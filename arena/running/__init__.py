"""The parent process: a whole run, a stored game played again, or one game in person."""
