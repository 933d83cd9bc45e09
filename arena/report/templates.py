"""The templates of the pages. Whatever is put into one stays text."""

import shlex
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from arena.report import sections
from arena.text import counted, printable

PARTS = Path(__file__).with_name("page")


@cache
def environment(*more_folders: Path) -> Environment:
    made = Environment(
        loader=FileSystemLoader([*more_folders, PARTS]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,
        auto_reload=False,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    made.globals["inlined"] = lambda name: Markup((PARTS / name).read_text("utf-8"))
    made.filters |= {
        "breakable": lambda name: Markup("_<wbr>").join(printable(name).split("_")),
        "counted": counted,
        "lines": lambda text: escape(printable(text, lines=True)),
        "shown": format,
        "quoted": shlex.quote,
        "settings": sections.as_settings,
    }
    return made
