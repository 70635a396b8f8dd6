import json
import os
import shutil
import sys
import tomllib
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pytest

import autotune
from autotune.formats.load import read_game

ROOT = Path(__file__).parent.parent
CONFIGS, GAMES = ROOT / "configs", ROOT / "configs" / "games"
REFERENCE = ROOT / "tests" / "reference"
COMMAND = [sys.executable, "-m", "autotune"]


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def game(source):
    """A game from TOML text, or from its tables."""
    return read_game(tomllib.loads(source) if isinstance(source, str) else source, "game.toml")


def metrics(source, *names, **options):
    loaded = autotune.load_game(source) if isinstance(source, Path) else game(source)
    values = list(autotune.analyze(loaded, names, **options).metrics.values())
    return values if names[1:] else values[0]


def close(expected, rel=1e-9, abs=0):
    return pytest.approx(expected, rel=rel, abs=abs)


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def goal(text, board=GAMES / "space_race.toml"):
    """Write goal.toml and its game.toml. The game is a path, or TOML text."""
    write("game.toml", board.read_text() if isinstance(board, Path) else board)
    return write("goal.toml", f'game = "game.toml"\n{text}')


def needs(found, what):
    """A missing program skips a test, except in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


def peer(name):
    needs(find_spec(name), name)
    return import_module(name)


def chromium():
    return needs(shutil.which("chromium") or shutil.which("chromium-browser"), "chromium")


def files_in(folder):
    return {p.relative_to(folder): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}
