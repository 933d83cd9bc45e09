"""Bots as files: finding, loading, checking and submitting them."""
