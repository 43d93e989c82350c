"""The manual's page for a course is followed from its roster to its grades, with a real Python starter."""

import csv
import os
import re
import signal
import subprocess
from datetime import datetime, timezone

from harness import ROOT

PAGE = (ROOT / "docs/hosting/course.md").read_text(encoding="utf-8")


def listings(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def read_csv(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_a_host_gets_from_the_roster_to_the_grades(arena):
    folder = arena.folder
    env = {**os.environ, "PATH": os.pathsep.join([str(arena.binary.parent), os.environ["PATH"]])}

    def run(script, token=""):
        done = subprocess.run(
            ["sh", "-ec", script],
            cwd=folder,
            env={**env, "ARENA_TOKEN": token},
            text=True,
            capture_output=True,
        )
        assert done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}"
        return done.stdout

    def write_settings(freeze):
        settings = re.sub(r"hands: \d+", "hands: 20", listings("yaml")[0])
        (folder / "arena.yaml").write_text(re.sub(r"freeze: .*", f"freeze: {freeze}", settings))

    set_up, serve, as_team, as_host, grade, elsewhere, collusion = listings("sh")
    (folder / "teams.csv").write_text(listings("csv")[0], encoding="utf-8")
    write_settings("2999-01-01T00:00:00Z")
    staff = run(set_up).strip()
    first_team = read_csv(folder / "tokens.csv")[0]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = f"exec {serve.strip()} --listen 0"
    with subprocess.Popen(["sh", "-c", command], cwd=folder, env=env, **pipes) as host:
        try:
            env["ARENA_ADDRESS"] = host.stdout.readline().strip()
            assert "Accepted." in run(as_team, first_team["token"])
            assert "Accepted." in run(as_host, staff)
            write_settings(datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%fZ"))
            host.send_signal(signal.SIGHUP)
            assert any("an event is finished" in line for line in host.stderr)
        finally:
            host.terminate()
            host.communicate()

    for script in [grade, elsewhere]:
        run(script)
        grades = {row["name"]: row for row in read_csv(folder / "grades.csv")}
        played = grades[first_team["Team"]]
        assert played["place"] and played["forfeits"] == "0" and len(played["snapshot"]) == 12
        assert first_team["Student"] in played["Student"]
        assert [row["Student"] for row in grades.values() if not row["place"]] == ["s1004"]
    assert "No pair is flagged" in run(collusion)
