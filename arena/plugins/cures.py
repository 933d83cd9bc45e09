"""What to do about an error that a bot met because of where it runs."""

import errno
import os
from collections.abc import Iterator

from arena.plugins.source import BotSource

NETWORK = "The sandbox has no network: put what the bot needs in its folder"
PROCESSES = "The sandbox lets a bot start no process: use threads, or do the work beforehand"
ANY_REFUSAL = (
    "The sandbox refused this: a bot cannot use the network, start or signal processes, make "
    "links, or change anything outside its scratch folder"
)
PROGRAM_FILES = (
    "The sandbox refused it a file, which its log may name. Its own folder is read-only: keep its "
    "data there, and write only in the scratch folder, $TMPDIR"
)
_IMPORT = (
    "Install it; or if it is the bot's own, make the bot a folder and give that, or a zip of it"
)
_DATA = "A bot's data goes in its folder, and is opened as Path(__file__).with_name(...)"
_SCRATCH = 'write in the scratch folder, by a plain name such as "notes.txt"'
_OWN_FOLDER = f"A bot's own folder is read-only: {_SCRATCH}"
_WRITING = f"The sandbox allows no writing there: {_SCRATCH}"
_OUTSIDE = f"The sandbox keeps a bot from files outside its own folder. {_DATA}"
_THREADS = "Each thread's stack counts towards memory_mb: start fewer"
_OPEN_FILES = "Close each file when it is done with, as `with open(...)` does"

_NETWORK_MODULES = {"socket", "ssl", "http", "urllib"}
_PROCESS_MODULES = {"subprocess", "multiprocessing", "pty"}
_PROCESS_CALLS = {"fork", "forkpty", "posix_spawn", "posix_spawnp", "execv", "execve"}


def cure_for(error: BaseException, source: BotSource) -> str:
    """A sentence with no full stop, or nothing."""
    try:
        return next(filter(None, (_cure(each, source) for each in _with_causes(error))), "")
    except BaseException:  # the error's attributes may be the bot's own code
        return ""


def _with_causes(error: BaseException) -> Iterator[BaseException]:
    """Libraries such as urllib wrap the sandbox's refusal in errors of their own."""
    for _ in range(8):
        yield error
        cause = error.__cause__ or (error.__context__ if isinstance(error, OSError) else None)
        if cause is None:
            return
        error = cause


def _cure(error: BaseException, source: BotSource) -> str:
    kind = f"{type(error).__module__}.{type(error).__name__}"
    if isinstance(error, ModuleNotFoundError):
        return _IMPORT
    if isinstance(error, RuntimeError) and error.args == ("can't start new thread",):
        return _THREADS
    if kind == "sqlite3.OperationalError":
        return _WRITING if str(error).startswith(("unable to open", "attempt to write")) else ""
    if kind == "socket.gaierror":
        return NETWORK
    if not isinstance(error, OSError):
        return ""
    if error.errno == errno.EMFILE:
        return _OPEN_FILES
    if error.errno == errno.EPERM:
        return _refused_call(error)
    if isinstance(error.filename, str | bytes | os.PathLike):
        if error.errno == errno.EACCES:
            return _refused_file(os.path.abspath(os.fsdecode(error.filename)), source)
        if error.errno == errno.ENOENT:
            return _DATA
    return ""


def _refused_call(error: OSError) -> str:
    """The error does not say which call failed, but the code that made it does."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    if trace is None:
        return ANY_REFUSAL
    package = str(trace.tb_frame.f_globals.get("__name__")).partition(".")[0]
    if package in _NETWORK_MODULES:
        return NETWORK
    if package in _PROCESS_MODULES or _PROCESS_CALLS.intersection(trace.tb_frame.f_code.co_names):
        return PROCESSES
    return ANY_REFUSAL


def _refused_file(path: str, source: BotSource) -> str:
    """Nor does it say whether the bot meant to write. It did if reading would not be refused."""
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
    except PermissionError:
        return _OUTSIDE
    except OSError:
        pass
    folder = source.path if source.is_folder else os.path.dirname(source.path)
    return _OWN_FOLDER if (path + os.sep).startswith(folder + os.sep) else _WRITING
