"""What the runtime of another language needs in order to work in the sandbox."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

_SHARED = ("/etc/ssl/openssl.cnf", "/usr/share/nodejs", "/usr/share/java", "/usr/share/icu")
_LIBRARIES = {
    "perl": ("share/perl", "share/perl5", "local/share/perl", "local/share/perl5", "/etc/perl"),
    "ruby": (
        "share/ruby",
        "share/rubygems",
        "share/rubygems-integration",
        "share/gems",
        "/var/lib/gems",
    ),
    "lua": ("share/lua", "local/share/lua"),
    "luajit": ("share/lua", "local/share/lua"),
    "tclsh": ("share/tcltk",),
    "java": ("conf", "release", "/etc/crypto-policies", "/usr/share/crypto-policies"),
}
"""What lies outside `lib`, by a runtime's name. A relative path starts beside its `bin`."""

_HEAP_PERCENT = 75
"""Of `memory_mb`. The rest is for the JVM's own code, classes and stacks."""


@cache
def files(runtime: Path) -> tuple[str, ...]:
    """The paths that an installed program must be able to read, itself included."""
    paths = [runtime, *map(Path, _SHARED)]
    if runtime.parent.name == "bin":
        home, name = runtime.parents[1], re.sub(r"[\d.]+$", "", runtime.name)
        paths += [home / part for part in ("lib", *_LIBRARIES.get(name, ()))]
        if name == "java":
            paths += _java_settings(home)
    return tuple(map(str, paths))


def _java_settings(home: Path) -> Iterator[Path]:
    """Distributions move them to /etc and leave links. `management` may hold passwords."""
    for part in ("conf", "lib"):
        for folder, folders, names in os.walk(home / part):
            folders[:] = set(folders) - {"management"}
            paths = [Path(folder, name) for name in (*folders, *names)]
            yield from filter(Path.is_symlink, paths)


def fitted(command: Sequence[str], scratch: str, memory_mb: int) -> list[str]:
    """The command, with what its runtime cannot learn from the environment."""
    if not command or os.path.basename(command[0]) != "java":
        return list(command)
    options = [
        "-XX:+IgnoreUnrecognizedVMOptions",  # an older JVM lacks some of these
        # It would size its heap and its threads for the whole machine.
        f"-XX:MaxRAM={memory_mb}m",
        f"-XX:MaxRAMPercentage={_HEAP_PERCENT}.0",
        "-XX:ActiveProcessorCount=1",
        # It ignores TMPDIR and HOME.
        f"-Djava.io.tmpdir={scratch}",
        f"-Duser.home={scratch}",
        f"-XX:ErrorFile={scratch}/crash.log",
        "-XX:-UsePerfData",
        # Its warnings would go among the bot's answers.
        "-XX:+DisplayVMOutputToStderr",
        "-Xlog:disable",
        "-Xlog:all=warning:stderr",
    ]
    # The bot's own options come later, and so win.
    return [command[0], *options, *command[1:]]
