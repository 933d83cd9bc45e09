"""The record of every game played."""
