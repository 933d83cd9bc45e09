"""A contest that goes on by itself, as `arena serve` runs it. Nothing here knows of the web."""
