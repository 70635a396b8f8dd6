"""The games that were played by hand. Each has a file, so that they outlast the server."""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from autotune.core.errors import InputError
from autotune.core.files import Document, read_text, write_whole
from autotune.formats.table_sheets.linking import without_links
from autotune.games.game import Game
from autotune.studio.files.folder import inside

# Keys that change nothing in a game between people, by the tables that have them.
_NO_RULES = {
    "": ("name", "play", "figures"),
    "board": ("columns", "layout", "theme"),
    "players": ("seconds_per_move",),
}


class KeptGame(NamedTuple):
    computer: str  # who played each seat that was no person's, in words
    had_advice: bool
    lengths: dict[str, int]  # this and the next two are as `Scribe` has them
    turns: list[Document]
    result: Document


def _version_of(game: Game) -> str:
    """Equal for two games that differ only in their names, words, looks or computer players."""
    rules = json.dumps(_rules_in(without_links(game.document), ""), sort_keys=True, default=str)
    return hashlib.sha256(rules.encode()).hexdigest()[:16]


def _rules_in(part: object, key: str) -> object:
    if isinstance(part, list):
        return [_rules_in(one, key) for one in part]
    if not isinstance(part, dict):
        return part
    left_out = _NO_RULES.get(key, ())
    rules = {
        name: _rules_in(one, name)
        for name, one in part.items()
        if name not in left_out and not (name == "words" and isinstance(one, str))
    }
    return {name: one for name, one in rules.items() if one != {}}


def name_for(game: Game) -> str:
    """Of a new game's file. They sort in the order of play, and end in the rules' version."""
    return f"{time.time_ns():020}.{_version_of(game)}.json"


class KeptGames:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, name: str, played: KeptGame) -> None:
        file = inside(self._folder / name)
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, json.dumps(played._asdict()))

    def names(self, game: Game | None = None) -> list[str]:
        """With a game, only of those that were played by its rules."""
        pattern = f"*.{_version_of(game)}.json" if game else "*.json"
        return sorted(file.name for file in inside(self._folder).glob(pattern))

    def load(self, names: list[str]) -> list[KeptGame]:
        """One that was damaged is passed over."""
        games = []
        for name in names:
            with suppress(InputError, ValueError, TypeError):
                games.append(KeptGame(**json.loads(read_text(inside(self._folder / name)))))
        return games

    def forget(self, names: list[str]) -> None:
        for name in names:
            (inside(self._folder) / name).unlink(missing_ok=True)
