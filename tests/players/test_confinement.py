"""The kernel's walls, each in a bare process, on files that the test makes."""

import fcntl
import os
import subprocess
import sys
import textwrap

import pytest
from workspaces import ROOT

from arena.players.sandbox import landlock, scratch

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not landlock.version(), reason="this system has no Landlock"
)

START = """
import ctypes, fcntl, mmap, os, sys, tempfile, threading
from contextlib import suppress
from arena.players.sandbox import confinement, landlock, surroundings
own, hidden, scratch = sys.argv[1:]
libc = ctypes.CDLL(None)
{before}
os.chdir(scratch)
readable = [*surroundings.readable([os.path.realpath("/bin/sh")], []), own]
assert confinement.confine(readable, scratch, 1024, {may_exec}) == []
"""
CHANGES = """
def opened(path, flags=os.O_RDONLY):
    return os.open(path, flags)
attempts = [
    *(lambda p, mode=mode: opened(p, mode | os.O_TRUNC) for mode in range(4)),
    *(lambda p, mode=mode: os.ftruncate(opened(p, mode), 0) for mode in (0, 3, os.O_PATH)),
    *(lambda p, mode=mode: os.posix_fallocate(opened(p, mode), 0, 99) for mode in (0, 3)),
    lambda p: opened(f"/proc/self/fd/{opened(p, os.O_PATH)}", os.O_TRUNC | 3),
    lambda p: opened(f"/proc/self/fd/{opened(p, os.O_PATH)}", os.O_TRUNC | os.O_WRONLY),
    lambda p: libc.creat(p.encode(), 0o600),
    lambda p: os.uname().machine == "x86_64" and libc.syscall(2, p.encode(), os.O_TRUNC | 3),
    lambda p: libc.syscall(437, -100, p.encode(), (ctypes.c_uint64 * 3)(os.O_TRUNC), 24),  # openat2
    lambda p: os.truncate(p, 0),
    lambda p: os.copy_file_range(opened(os.__file__), opened(p), 9),
    lambda p: os.rename(p, "taken"),
    lambda p: print("made", opened(os.path.dirname(p), os.O_TMPFILE | 3)),
]
for reach in (str, opened):
    attempts += [
        lambda p, reach=reach: os.chmod(reach(p), 0o777),
        lambda p, reach=reach: os.chown(reach(p), os.getuid(), os.getgid()),
        lambda p, reach=reach: os.utime(reach(p), (1, 1)),
        lambda p, reach=reach: os.setxattr(reach(p), "user.note", b"x"),
    ]
for attempt in attempts:
    for path in (own + "/file", hidden + "/file"):
        with suppress(OSError):
            attempt(path)
"""
AS_IF_9P = "landlock.devices_on_9p = lambda: {os.stat(scratch).st_dev}"


@pytest.fixture
def confined(tmp_path):
    folders = [tmp_path / name for name in ("own", "hidden", "scratch-1")]
    for folder in folders:
        folder.mkdir()
        (folder / "file").write_text("kept\n")
    started = []

    def start(code, before="", may_exec=False):
        text = START.format(before=before, may_exec=may_exec) + textwrap.dedent(code)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-c", text, *folders]
        started.append(subprocess.Popen(command, cwd=ROOT, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.mark.parametrize("may_exec", [False, True])
@pytest.mark.parametrize("version", [1, 2, 99])
def test_no_call_changes_a_file_outside_scratch(confined, tmp_path, version, may_exec):
    def states():
        files = [tmp_path / "own/file", tmp_path / "hidden/file"]
        return [(file.stat().st_ctime_ns, file.stat().st_mode, file.read_text()) for file in files]

    before = states()
    older = f"landlock.version = lambda: {min(version, landlock.version())}"
    assert confined(CHANGES, older, may_exec).communicate() == ("", "")
    assert states() == before


def test_a_lock_on_a_readable_file_is_seen_by_nobody(confined, tmp_path):
    process = confined("""
        file = open(own + "/file")
        fcntl.flock(file, fcntl.LOCK_EX), fcntl.lockf(file, fcntl.LOCK_SH)
        print("locked", flush=True), input()
    """)
    assert process.stdout.readline() == "locked\n"
    with open(tmp_path / "own/file", "r+") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


HOLD = """
def hold(megabytes, folder=scratch):
    descriptor, name = tempfile.mkstemp(dir=folder)
    os.ftruncate(descriptor, megabytes << 20)
    os.unlink(name)
    return descriptor
def map_and_close(descriptor, size):
    libc.mmap(None, ctypes.c_size_t(size), mmap.PROT_READ, mmap.MAP_SHARED, descriptor, None)
    os.close(descriptor)
map_and_close(os.dup(hold(70, os.path.dirname(scratch))), 70 << 20)  # not in scratch, so not its
"""
FIRST_THREAD_ENDS = """
hold(50), hold(50)
def later():
    while open("/proc/self/stat").read().rpartition(") ")[2][0] != "Z":
        pass
    print("held", flush=True), input()
threading.Thread(target=later).start()
libc.syscall(60 if os.uname().machine == "x86_64" else 93, 0)
"""


@pytest.mark.parametrize(
    ("code", "fits"),
    [
        ("file = hold(40); os.dup(file); view = mmap.mmap(file, 0)", True),
        ("[os.close(hold(50)) for _ in range(4)]", True),
        ("hold(50), hold(50)", False),
        ("hold(40); open('named', 'w').truncate(40 << 20)", False),
        ("[map_and_close(hold(50), 50 << 20) for _ in range(2)]", False),
        ("[map_and_close(hold(50), 1) for _ in range(20)]", False),
        (FIRST_THREAD_ENDS, False),
    ],
    ids=["counted once", "closed", "open", "with named", "mapped", "barely mapped", "by a thread"],
)
def test_the_scratch_limit_counts_unlinked_files(confined, tmp_path, code, fits):
    process = confined(f"{code}\nprint('held', flush=True), input()", HOLD)
    assert process.stdout.readline() == "held\n", process.stderr.read()
    assert scratch.fits(str(tmp_path / "scratch-1"), process.pid) is fits


def test_unlinked_files_past_the_limit_are_a_fault(space):
    act = """
        files = [tempfile.TemporaryFile() for _ in range(4)]
        [file.truncate(50 << 20) for file in files], time.sleep(9)
    """
    space.bot("mine", act, "import tempfile, time")
    (fault,) = space.batch(bots=["mine", "lowest"], games=1)[0].faults
    assert fault.kind == "memory" and "scratch folder" in fault.detail


def test_on_9p_a_rules_path_stays_open_in_a_program_and_gives_it_nothing(confined, tmp_path):
    process = confined(
        """
        links = {os.path.realpath(f"/proc/self/fd/{n}"): n for n in range(99)}
        for path, flags in (("file", os.O_WRONLY), ("../hidden/file", os.O_RDONLY)):
            with suppress(PermissionError):
                print("opened", os.open(path, flags, dir_fd=links[own]), flush=True)
        os.execv("/bin/sh", ["sh", "-c", f"read line < {own}/file; echo $line; read line"])
        """,
        AS_IF_9P,
        may_exec=True,
    )
    assert process.stdout.readline() == "kept\n"
    folder = f"/proc/{process.pid}/fd"
    held = {os.readlink(f"{folder}/{name}") for name in os.listdir(folder)}
    assert {str(tmp_path / "own"), str(tmp_path / "scratch-1")} <= held


def test_elsewhere_no_descriptor_is_left_open(confined):
    assert confined("print(len(os.listdir('/proc/self/fd')))").communicate()[0] == "4\n"


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        ("landlock._allow = lambda *rule: True", "Move the workspace"),
        ("landlock._ADD_RULE = 9999", "Landlock refused"),
    ],
)
def test_rules_that_do_not_hold_stop_the_process_before_any_bot_runs(confined, trouble, message):
    process = confined("print('ran')", trouble)
    printed, said = process.communicate()
    assert (printed, process.returncode) == ("", 1) and message in said
