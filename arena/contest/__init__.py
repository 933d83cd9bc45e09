"""The workspace of a contest: making it, and checking and submitting bots."""
