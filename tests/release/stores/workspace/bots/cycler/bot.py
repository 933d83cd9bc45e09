from pathlib import Path

from arena import Bot

STRIDE = int(Path(__file__).with_name("stride.txt").read_text())


class Cycler(Bot):
    """A folder with data, which keeps a note on itself."""

    def __init__(self):
        self.count = 0

    def act(self, view):
        self.count += STRIDE
        return view.legal_actions[self.count % len(view.legal_actions)]
