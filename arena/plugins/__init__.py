"""Bots as files: finding and loading them."""
