"""Which of a submission's files is the bot, and which others it needs."""

import ast
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from arena.contest.downloads.notebooks import files_of_notebook
from arena.contest.downloads.syntax import (
    TOO_MUCH,
    base_names,
    bot_classes,
    can_act,
    classes_in,
    imported_names,
    renamed_imports,
    tree_of,
)
from arena.contest.downloads.unpacking import ARCHIVE, Files
from arena.decoding import decode_python
from arena.errors import ArenaError
from arena.plugins.source import PROGRAM_ENTRY, PYTHON_ENTRY
from arena.text import clip, some_of

MOST_PYTHON_MB = 5
"""Of the files that define a class."""
_PYTHON = re.compile(r"(?i)(\.py)+(\.txt)?$")
_DOCUMENT = re.compile(r"(?i)\.(md|pdf|docx?|odt|rtf|pptx?|html?|ipynb|png|jpe?g)$")
_A_CLASS = re.compile(r"(?m)^[ \t]*class[ \t]+\w+[ \t]*\(")
_A_BOT = re.compile(r"(?m)^[ \t]*class[ \t]+\w+[ \t]*\([ \t\w.,]{0,99}Bot\b")
_A_TEST = re.compile(r"(?i)(^|/)(tests?[/_]|test\.py$|conftest\.py$)|_tests?\.py$")


@dataclass(frozen=True)
class BotFiles:
    main: str
    """What the main file was called."""
    files: Files
    """One file alone has an empty path."""
    remarks: tuple[str, ...] = ()
    """On what was left out, although it may have mattered."""


class KnownCode:
    """What the organiser gave out, and so may come back among a student's own files."""

    def __init__(
        self,
        starters: Iterable[str],
        examples: Iterable[bytes],
        library: Iterable[bytes],
        *,
        starter_may_play: bool = False,
    ) -> None:
        self._starters = set(map(_as_written, starters))
        self._starter_may_play, library = starter_may_play, list(library)
        self._examples = {tuple(code.split()) for code in (*examples, *library)}
        trees = list(filter(None, map(tree_of, library)))
        self.bases = {cls.name for cls in bot_classes(trees)}
        """The library's classes for bots to derive from."""

    def is_the_starter(self, code: bytes) -> bool:
        return not self._starter_may_play and _as_written(code) in self._starters

    def is_an_example(self, code: bytes) -> bool:
        return tuple(code.split()) in self._examples or _as_written(code) in self._starters


def _as_written(code: bytes | str) -> object:
    """Apart from comments, layout and the names of its classes."""
    if len(code) > 50_000 or not (tree := tree_of(code)):
        return code
    for cls in classes_in(tree.body):
        cls.name = ""
    try:
        return ast.dump(tree)
    except TOO_MUCH:
        return code


def bot_among(handed_in: Files, known: KnownCode, earlier: Iterable[str] = ()) -> BotFiles:
    """Raises if there is none, or if there are several. One in the `earlier` files gives way."""
    files, code, remarks = _as_python(handed_in, known)
    programs = [path for path in files if posixpath.basename(path) == PROGRAM_ENTRY]
    homes = tuple([path.removesuffix(PROGRAM_ENTRY) for path in programs])
    found = [path for path in _with_a_bot(code, known) if not path.startswith(homes)]
    untouched = [path for path in found if known.is_the_starter(code[path])]
    # With the starter untouched, an example beside it has only come back with the kit.
    only_the_kit = untouched and all(known.is_an_example(code[path]) for path in found)
    if not programs and (only_the_kit or not found):
        rest = {path: data for path, data in code.items() if path not in found}
        found = _last_resort(handed_in, files, rest, untouched)
        code |= {path: files[path] for path in found}
    mains = [path for path in found if path not in untouched]
    if len(mains) + len(programs) > 1:
        mains = _without_helpers(mains, code, known, bool(programs))
    old = tuple([f"{_PYTHON.sub('.py', ARCHIVE.sub('', name))}/" for name in earlier])
    new = [path for path in files if not f"{path}/".startswith(old)]
    main = _the_one([path for path in mains + programs if path in new] or mains + programs)
    if main in programs:
        own = _beside(main, files, [], "")
    else:
        own = _of_python(main, files, code, untouched)
    if main not in new:
        _require_in_use({path: files[path] for path in new}, own)
    others = [p for p in found if code[p] not in own.values() and not known.is_an_example(code[p])]
    passed_over = [f"another bot was passed over: {_listed(others)}"] if others else []
    return BotFiles(main, own, (*remarks.get(main, ()), *passed_over, *_on_data(main, files, code)))


def _the_one(mains: list[str]) -> str:
    if len(mains) > 1:
        raise ArenaError(f"it is not clear which is the bot: {_listed(sorted(mains))}")
    return mains[0]


def _require_in_use(came_last: Files, of_the_bot: Files) -> None:
    """What follows a bot is a part of it, or a document, or else a failed attempt at a new one."""
    paths = [path for path in came_last if path.endswith(".ipynb") or not _DOCUMENT.search(path)]
    if paths and not any(came_last[path] in of_the_bot.values() for path in paths):
        raise ArenaError(f"what came last is no bot, and no part of one: {_listed(paths)}")


def _listed(paths: Iterable[str]) -> str:
    return some_of([clip(path, 60) for path in paths], 4)


def _on_data(main: str, files: Files, code: Files) -> list[str]:
    """A bot's current folder is not its own, so a plain name finds nothing."""
    text = _text(code.get(main, b""))
    names = {posixpath.basename(path) for path in files.keys() - code.keys()}
    named = [
        name
        for name in sorted(names)
        if "." in name and re.search(rf"{re.escape(name)}[\"']", text)
    ]
    if not named or "__file__" in text:
        return []
    return [f"it names {_listed(named)}, but can find a file only by way of __file__"]


def _as_python(handed_in: Files, known: KnownCode) -> tuple[Files, Files, dict[str, list[str]]]:
    """All the files, with those that notebooks write; of these the Python code; and remarks on
    each notebook."""
    files, code, damaged = {}, {}, None
    remarks: dict[str, list[str]] = {}
    for path, data in handed_in.items():
        if _PYTHON.search(path):
            path = path if (plain := _PYTHON.sub(".py", path)) in handed_in else plain
            code[path] = data
        files[path] = data
    for path in [path for path in files if path.lower().endswith(".ipynb")]:
        folder, name = posixpath.split(path)
        try:
            written, remarks[path] = files_of_notebook(name, files[path], known.bases)
        except ArenaError as error:
            written, damaged = {}, error
        for own, data in written.items():
            if (own_path := posixpath.join(folder, own)) == path:
                code[path] = data
            elif files.setdefault(own_path, data) is data and own.endswith(".py"):
                code[own_path] = data
    if damaged and not any(_A_BOT.search(_text(data)) for data in code.values()):
        raise damaged
    return files, code, remarks


def _text(code: bytes) -> str:
    return (decode_python(code) or "").replace("\r", "\n")


def _with_a_bot(code: Files, known: KnownCode) -> list[str]:
    texts = {path: text for path, data in code.items() if _A_CLASS.search(text := _text(data))}
    if sum(map(len, texts.values())) > MOST_PYTHON_MB << 20:
        return [path for path, text in texts.items() if _A_BOT.search(text)]
    trees = {path: tree for path in texts if (tree := tree_of(code[path]))}
    bots = bot_classes(trees.values(), known.bases)
    return [
        path
        for path, text in texts.items()
        if (
            bots.intersection(classes_in(trees[path].body))
            if path in trees
            else _A_BOT.search(text)
        )
    ]


def _last_resort(handed_in: Files, files: Files, code: Files, untouched: list[str]) -> list[str]:
    """A bot that was saved as text; or else a lone Python file, whose check will say what it
    lacks."""
    as_text = [
        path
        for path, data in files.items()
        if PurePosixPath(path).suffix.lower() in ("", ".txt") and _A_BOT.search(_text(data))
    ]
    mains = as_text or (list(code) if len(code) == 1 else [])
    if untouched and not any(_A_CLASS.search(_text(files[path])) for path in mains):
        raise ArenaError(f"{clip(untouched[0], 80)} is the starter, untouched")
    if not mains:
        raise ArenaError(_why_none(handed_in, code))
    return mains


def _why_none(handed_in: Files, code: Files) -> str:
    names = _listed(code or handed_in)
    if not handed_in:
        return "it holds no files"
    if code or any(path.lower().endswith(".ipynb") for path in handed_in):
        return f"no class derives from Bot in: {names}"
    if any(re.search(r"(?i)\.(rar|7z|bz2|xz)$", path) for path in handed_in):
        return f"only .zip and .tar.gz archives are unpacked: {names}"
    return f"there is no .py file, notebook or {PROGRAM_ENTRY} among: {names}"


def _without_helpers(
    mains: list[str], code: Files, known: KnownCode, has_a_program: bool
) -> list[str]:
    """Leave out tests, what the organiser gave out, further copies, and what another builds on."""
    if sum(len(code[path]) for path in mains) > MOST_PYTHON_MB << 20:
        return mains
    for is_aside in (lambda path: known.is_an_example(code[path]), _A_TEST.search):
        if (left := [path for path in mains if not is_aside(path)]) or has_a_program:
            mains = left
    trees = {path: tree for path in mains if (tree := tree_of(code[path]))}
    helpers = {b for a in trees for b in trees if a != b and _builds_on(a, b, trees)}
    helpers |= {path for path in trees if _is_exported(path, trees)}
    nearest_first = sorted(set(mains) - helpers, key=lambda p: (p.count("/"), len(p), p))
    return list({_copy_key(p, code): p for p in reversed(nearest_first)}.values()) or mains


def _copy_key(path: str, code: Files) -> tuple[object, ...]:
    """Equal for copies of a bot, if their neighbours are the same too."""
    return code[path], posixpath.dirname(path) if _needs_others(path, code, code) else ""


def _builds_on(path: str, other: str, trees: dict[str, ast.Module]) -> bool:
    inside = posixpath.relpath(other, posixpath.dirname(path) or ".")
    if inside.partition("/")[0].removesuffix(".py") not in imported_names(trees[path]):
        return False
    theirs = {cls.name for cls in classes_in(trees[other].body)}
    theirs |= {new for old, new in renamed_imports(trees[path]) if old in theirs}
    derives = any(base_names(cls) & theirs for cls in classes_in(trees[path].body))
    if posixpath.basename(path) in (PYTHON_ENTRY, "my_bot.py"):
        return True
    # Otherwise it may be a sparring partner, derived from the real bot.
    return derives and (
        "base" in other.lower() or not any(map(can_act, classes_in(trees[other].body)))
    )


def _is_exported(path: str, trees: dict[str, ast.Module]) -> bool:
    """Whether it is a notebook whose bot stands, whole, in a .py file too."""
    if not path.lower().endswith(".ipynb"):
        return False
    try:
        forms = {other: set(map(ast.dump, tree.body)) for other, tree in trees.items()}
    except TOO_MUCH:
        return False
    return any(forms[path] <= form for other, form in forms.items() if other.endswith(".py"))


def _needs_others(main: str, files: Files, code: Files) -> bool:
    if re.search("__file__|importlib|__import__", _text(code[main])):
        return True
    tree, folder = tree_of(code[main]), main.removesuffix(posixpath.basename(main))
    neighbours = {
        path.removeprefix(folder).partition("/")[0].removesuffix(".py")
        for path in files
        if path.startswith(folder) and path.endswith(".py") and path != main
    }
    return bool(neighbours and (not tree or neighbours & imported_names(tree)))


def _of_python(main: str, files: Files, code: Files, untouched: list[str]) -> Files:
    """It loses its file's name, which may be its author's."""
    if not _needs_others(main, files, code):
        return {"": code[main]}
    all_code = "".join(map(_text, code.values()))
    name = posixpath.basename(main)
    others = _beside(main, files, [main, *untouched], all_code)
    if PYTHON_ENTRY in others:
        raise ArenaError(
            f"the Bot is in {clip(name, 60)}, but the name {PYTHON_ENTRY} is for the main file"
        )
    if re.search(rf"(?m)^\s*(from|import) +{re.escape(name.removesuffix('.py'))}\b", all_code):
        others[name] = code[main]
    return {PYTHON_ENTRY: code[main], **others}


def _beside(main: str, files: Files, left_out: list[str], code: str) -> Files:
    """What lies in its folder, apart from documents and archives that the code does not name."""
    folder = main.removesuffix(posixpath.basename(main))
    return {
        path.removeprefix(folder): data
        for path, data in files.items()
        if path.startswith(folder) and path not in left_out
        if not (code and (_DOCUMENT.search(path) or ARCHIVE.search(path)))
        or PurePosixPath(path).stem in code
    }
