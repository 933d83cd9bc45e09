"""A class from a script or a notebook, written as a file that any of Arena's processes can run.

To all the rest of Arena it is then an ordinary bot or game file. Classes only ever travel from the
user's own process outwards: nothing that a bot's process sends back is unpickled.
"""
