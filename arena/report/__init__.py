"""The page that every run leaves beside its CSVs."""
