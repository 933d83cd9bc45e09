"""The formats: which tables meet, round by round."""
