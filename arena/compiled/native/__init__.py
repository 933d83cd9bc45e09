"""Everything that needs Numba: the kernel, and the types and checks that a bot is compiled with.

Compiled code either does what Python would, or raises. A game in which it raises is played again
in Python, so a rare case needs only to be noticed here, not imitated.
"""
