"""A tournament: its file, its format, its tables and deals, and the records of a batch."""
