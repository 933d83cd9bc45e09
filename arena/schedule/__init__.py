"""From a tournament to its tables, deals and batches."""
