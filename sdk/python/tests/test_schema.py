"""An independent validator reads real files by what `arena schema` prints."""

import json
import re

import pytest
from harness import ROOT, game_files_of_the_manual
from jsonschema import Draft7Validator
from ruamel.yaml import YAML


@pytest.fixture
def mistakes(arena):
    schema = json.loads(arena.run("schema").stdout)
    Draft7Validator.check_schema(schema)
    return lambda text: [error.message for error in Draft7Validator(schema).iter_errors(YAML().load(text))]


def test_the_examples_the_manual_and_new_projects_are_valid(arena, mistakes):
    for language in ["python", "rust", "typescript"]:
        assert arena.run("new", language, "--lang", language).returncode == 0
    files = [ROOT / "arena.yaml", *ROOT.glob("examples/**/*.yaml"), *arena.folder.glob("*/arena.yaml")]
    texts = [file.read_text() for file in files if file.parent.name != "games"]
    for page in ROOT.glob("docs/**/*.md"):
        texts += re.findall(r"```yaml\n([a-z#].*?)```", page.read_text(), re.DOTALL)
    assert len(texts) > 10
    for text in set(texts) - set(game_files_of_the_manual().values()):
        assert mistakes(text) == [], text


def test_the_game_files_of_the_manual_are_valid(arena):
    files = game_files_of_the_manual()
    assert len(files) >= 3
    for name, text in files.items():
        (arena.folder / name).write_text(text)
    for name in files:
        checked = arena.run("games", name)
        assert checked.returncode == 0, checked.stderr


@pytest.mark.parametrize(
    "line",
    ["hand: 10", "hands: many", "format: league", "game: {seets: 3}", "duplicate: maybe", "time_bank: soon"],
)
def test_what_arena_refuses_is_marked(arena, mistakes, line):
    text = f"bots: [builtin:call, builtin:fold]\n{line}\n"
    (arena.folder / "arena.yaml").write_text(text)
    assert arena.run("run").returncode == 2
    assert len(mistakes(text)) == 1
