"""Bots in sandboxed processes, with limits enforced from outside."""
