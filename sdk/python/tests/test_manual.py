"""Every `arena` command that the manual shows is run, page by page, in a new bot's folder."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness import PATIENCE_S, ROOT, Arena, game_files_of_the_manual

# The commands of this page need a host that runs, so it has a test of its own.
COURSE = ROOT / "docs/hosting/course.md"
DOCS = sorted(set(ROOT.glob("docs/**/*.md")) - {COURSE})
PAGES = [ROOT / "README.md", *DOCS, *sorted(ROOT.glob("sdk/*/README.md"))]
# What the reader is to fill in, a port that is free, and runs that are short.
BLANKS = {
    " --hash HASH": "",
    "arena serve": "arena serve --listen 0",
    "arena test": "arena test --max-hands 400",
    "--hands 10000": "--hands 200",
    "--hands 2000": "--hands 200",
    "--game acpc-nolimit": "--game acpc-nolimit --hands 200",
    "exploit builtin:tight": "exploit builtin:tight --hands 200",
    "exploit mine --hands 200": "exploit mine --hands 20",
    "ring.yaml": "ring.yaml --hands 200",
}
WAITS = re.compile(r"arena (view|play|serve)| remote |replay .*--decision")
SETTINGS = """
hands: 40
seed: 42
sandbox: false
bots: [{name: mine, run: python3 bot.py, files: [bot.py]}, builtin:call, builtin:tight, builtin:fold]
"""


def commands(page):
    listings = re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    # .ci/slurm has a cluster for the one that needs it.
    return [line for line in "".join(listings).splitlines() if re.match("arena (?!.*--slurm)", line)]


def in_folder(arena, folder):
    """Returns the arguments with which a process runs as in the reader's shell."""
    path = os.pathsep.join([str(arena.binary.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    return {"cwd": folder, "env": {**os.environ, "PATH": path}, "text": True, "stdin": subprocess.DEVNULL}


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    """A folder with the bots and runs that the manual's reader would have, and a spare copy of it."""
    arena = Arena.built(tmp_path_factory.mktemp("manual"))
    folder = arena.folder / "project"
    arena.run("new", folder, "--lang", "python")
    (folder / "arena.yaml").write_text(SETTINGS)
    for name in ["new.py", "old.py"]:
        shutil.copy(folder / "bot.py", folder / name)
    legacy_bot = arena.binary.parent / "examples/legacy_bot"
    caller = "#!/bin/sh\nexec arena bot call\n"
    files = {
        **game_files_of_the_manual(),
        **dict.fromkeys(["new", "old", "target/release/my-bot"], caller),
        "example_player": f'#!/bin/sh\nexec "{legacy_bot}" "$@"\n',
        "python_skeleton/commands.json": json.dumps({"run": [str(legacy_bot)]}),
        "bot.mjs": f'import "{(ROOT / "sdk/typescript/examples/always-call.js").as_uri()}";',
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    (folder / "examples").symlink_to(ROOT / "examples")
    first_run = "arena run --out runs/monday && mkdir logs && arena export > logs/monday.phhs"
    subprocess.run(["sh", "-ec", first_run], **in_folder(arena, folder), timeout=PATIENCE_S, check=True)
    return folder, shutil.copytree(folder, arena.folder / "spare", symlinks=True)


@pytest.mark.parametrize("page", [*filter(commands, PAGES)], ids=lambda page: str(page.relative_to(ROOT)))
def test_the_commands_of_a_page_run(arena, furnished, page):
    # A run names its bots' folder, so every page gets the same path.
    folder, spare = furnished
    shutil.rmtree(folder)
    shutil.copytree(spare, folder, symlinks=True)
    where = in_folder(arena, folder)
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    for line in commands(page):
        for blank, filled in BLANKS.items():
            line = line.replace(blank, filled)
        if WAITS.search(line):
            with subprocess.Popen(["sh", "-c", f"exec {line}"], **where, **output) as process:
                has_an_address = any("127.0.0.1:" in said for said in process.stdout)
                process.send_signal(signal.SIGINT)
                process.communicate(timeout=PATIENCE_S)
            assert has_an_address, line
            continue
        if "$PBS_ARRAY_INDEX" in line:
            line = f"for PBS_ARRAY_INDEX in 1 2 3 4 5 6 7 8; do {line}\ndone"
        done = subprocess.run(["sh", "-ec", line], **where, **output, timeout=PATIENCE_S, check=False)
        # A bot is no better than its copy.
        assert done.returncode == (1 if line.startswith("arena test") else 0), f"{line}\n{done.stdout}"
        assert "error" not in done.stdout, f"{line}\n{done.stdout}"
