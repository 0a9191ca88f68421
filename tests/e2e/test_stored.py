"""Backups that earlier releases made open whole, and give the answers that they gave then. No archive may change."""

import json
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from engine_samples import rows


def holds(now, then):
    """A later release may add members."""
    if isinstance(then, dict):
        return isinstance(now, dict) and all(key in now and holds(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return isinstance(now, list) and len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("archive", sorted((Path(__file__).parent / "stored").iterdir()), ids=lambda path: path.name)
def test_it_gives_the_same_answers(steward, archive):
    with tarfile.open(archive) as files:
        files.extractall(steward.folder)
    expected = json.loads((steward.folder / "expected.json").read_text())
    steward.run("restore", steward.folder / "backup")
    for each in expected["commands"]:
        assert holds(steward.json(*each["arguments"]), each["reply"]), each["arguments"]
    assert {sql: rows(steward, sql) for sql in expected["queries"]} == expected["queries"]


def test_a_newer_format_of_any_database_leaves_the_whole_state_untouched(steward, tree):
    with tarfile.open(Path(__file__).parent / "stored/0.1.tar.xz") as files:
        files.extractall(steward.folder)
    older = steward.folder / "older"
    steward.run("restore", steward.folder / "backup")
    steward.state.rename(older)
    databases = [file.relative_to(older) for file in older.rglob("*.db")]
    assert len(databases) >= 9
    for name in databases:
        shutil.rmtree(steward.state, ignore_errors=True)
        shutil.copytree(older, steward.state)
        steward.run("tokens")  # These bring every database to today's format.
        steward.run("list", "table")
        with closing(sqlite3.connect(steward.state / name)) as database:
            (today,) = database.execute("PRAGMA user_version").fetchone()
        shutil.rmtree(steward.state)
        shutil.copytree(older, steward.state)
        with closing(sqlite3.connect(steward.state / name)) as database:
            database.execute(f"PRAGMA user_version = {today + 1}")
        before = tree(steward.state)
        for command in ("serve", "findings"):
            refusal = steward.run(command, status=1).stderr
            assert f"{name} has format {today + 1}, and this steward knows formats up to {today};" in refusal
        assert tree(steward.state) == before
