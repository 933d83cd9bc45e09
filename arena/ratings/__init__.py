"""From who finished ahead of whom to a skill and its error for each bot."""
