"""Everything shown about a run, derived from its store."""
