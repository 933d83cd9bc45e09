"""Ordinary programs in other languages, and what they are told when they fail."""

import shutil
import subprocess

import pytest

from arena.plugins import cures
from arena.workers.jobs import Screen

JAVA = r"""
import java.io.*;
import java.nio.file.*;
import java.util.*;

public class Bot {
    static void ordinary() throws Exception {
        new java.security.SecureRandom().nextInt();
        UUID.randomUUID();
        java.util.logging.Logger.getLogger("bot").info("logged");
        File.createTempFile("old", ".txt").deleteOnExit();
        Path notes = Files.writeString(Files.createTempFile("new", ".txt"), "x");
        Path copy = Files.createTempDirectory("copies").resolve("copy");
        Files.copy(notes, copy, StandardCopyOption.COPY_ATTRIBUTES);
        java.time.ZonedDateTime.now();
        java.util.stream.IntStream.range(0, 99).parallel().sum();
        if (Runtime.getRuntime().maxMemory() > 128 << 20) throw new Error("sized for the host");
    }

    public static void main(String[] words) throws Exception {
        if (words[0].equals("ordinary")) ordinary();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        in.readLine();
        System.out.println("{\"ready\": true}");
        List<byte[]> hoard = new ArrayList<>();
        int card = 2;
        for (String line; (line = in.readLine()) != null;) {
            while (words[0].equals("hoard")) hoard.add(new byte[1 << 20]);
            if (words[0].equals("write")) new FileWriter("notes.txt");
            if (line.contains("\"view\""))
                System.out.println(line.split(",")[0] + ", \"action\": " + card++ + "}");
        }
    }
}
"""
READY = {
    "perl": """
        use JSON::PP; use File::Temp 'tempfile'; use File::Copy 'cp'; use List::Util; use POSIX;
        my (undef, $name) = tempfile(); cp($0, $name) or die $!;
        $| = 1; decode_json(scalar <STDIN>); print encode_json({ready => JSON::PP::true}), "\\n";
    """,
    "ruby": """
        %w[json set securerandom tempfile fileutils logger].each { |name| require name }
        FileUtils.cp(__FILE__, Tempfile.new.path); SecureRandom.uuid
        JSON.parse(STDIN.gets); puts({ready: true}.to_json)
    """,
    "node": """
        const fs = require("fs"), os = require("os");
        fs.copyFileSync(__filename, fs.mkdtempSync(os.tmpdir() + "/a") + "/copy");
        require("crypto").randomUUID();
        process.stdin.once("data", () => console.log('{"ready": true}') || process.exit());
    """,
    "lua5.4": """io.read(); print('{"ready": true}')""",
    "python3": """if True:
        import os, pathlib, shutil
        pathlib.Path.home().joinpath("a").touch()
        shutil.copy(pathlib.Path.home() / "a", pathlib.Path.home() / "b")
        input(); print('{"ready": true}')
    """,
}
ONE_ROUND = {"game": {"name": "war", "max_rounds": 1}, "bots": ["prog", "lowest"], "games": 1}


def require(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def install(space, runtime, text):
    require(runtime)
    space.write("bots/war/prog/bot.yaml", f"command: {runtime} play")
    space.write("bots/war/prog/play", text)


@pytest.mark.parametrize("runtime", READY)
def test_a_runtime_finds_its_libraries_and_copies_files(space, runtime):
    install(space, runtime, READY[runtime])
    with space.worker(limits={"load_ms": 5000}, **ONE_ROUND) as (do, t):
        report = do(Screen(t.bots[0], 2))
    assert report.screening.load_error is None, report.output


@pytest.mark.parametrize(
    ("runtime", "text", "cure"),
    [
        ("sh", "echo x > notes.txt || exit 1", cures.PROGRAM_FILES),
        ("sh", "(:); exit 1", cures.PROCESSES),
        ("perl", 'socket(my $s, 2, 1, 0) or die "socket: $!"', cures.NETWORK),
        ("node", "require('fs').writeFileSync('notes.txt', 'x')", cures.PROGRAM_FILES),
        ("node", "require('child_process').execSync('true')", cures.PROCESSES),
    ],
)
def test_a_program_that_dies_of_a_refusal_is_told_what_to_do(space, runtime, text, cure):
    install(space, runtime, text)
    assert space.screening("prog").load_error.endswith(cure)


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    require("javac")
    folder = tmp_path_factory.mktemp("java")
    (folder / "Bot.java").write_text(JAVA)
    subprocess.run(["javac", "Bot.java"], cwd=folder, check=True)
    return (folder / "Bot.class").read_bytes()


@pytest.fixture
def java(space, compiled):
    def play(words):
        space.write("bots/war/prog/Bot.class", compiled)
        space.write("bots/war/prog/bot.yaml", f"command: java {words}")
        records, report = space.batch(limits={"memory_mb": 128, "move_ms": 5000}, **ONE_ROUND)
        return records.faults, report.output.get("prog", "")

    return play


@pytest.mark.slow
@pytest.mark.parametrize("options", ["", "-XX:+UseParallelGC"])
def test_ordinary_java_works_in_little_memory(java, options):
    faults, log = java(f"{options} Bot ordinary")
    assert faults == [] and "INFO: logged" in log, log


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "kind"),
    [("Bot hoard", "memory"), ("-Xmx2g Bot hoard", "memory"), ("-Xms2g Bot idle", "load")],
)
def test_a_jvm_that_dies_for_lack_of_memory_is_told_the_limit(java, words, kind):
    (fault,), log = java(words)
    assert (fault.kind, fault.detail) == (kind, "bots/war/prog: used over 128 MB (memory_mb)"), log


@pytest.mark.slow
def test_java_is_told_that_its_folder_is_read_only(java):
    (fault,), _ = java("Bot write")
    assert fault.detail.endswith(cures.PROGRAM_FILES)
