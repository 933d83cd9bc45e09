"""The web site of `arena serve`: a thin shell over contest/live/."""
