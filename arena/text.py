"""Keeping other people's text harmless in terminals, logs and spreadsheets."""


def printable(text: str, *, lines: bool = False) -> str:
    """Spell out control and direction characters, so that a terminal shows and never obeys them."""
    if text.isprintable():
        return text
    kept = "\n\t" if lines else ""
    return "".join(c if c.isprintable() or c in kept else ascii(c)[1:-1] for c in text)


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def cell(text: str) -> str:
    """A CSV field that no spreadsheet takes for a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
