"""Questions answered by play, outside any tournament: tuning a bot, and comparing two."""
