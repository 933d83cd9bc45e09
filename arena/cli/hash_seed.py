"""Under `--debug` a bot runs in the command's own process, which must order sets as a run does."""

import os
import sys


def restart_if_debugging() -> None:
    """Python fixes its hashes as it starts. An exec keeps the terminal, so debuggers still work."""
    debugging = any(word.partition("=")[0] == "--debug" for word in sys.argv[1:])
    if debugging and os.environ.get("PYTHONHASHSEED") != "0":
        command = [sys.executable, *sys.orig_argv[1:]]
        os.execve(sys.executable, command, os.environ | {"PYTHONHASHSEED": "0"})
