"""The two texts that a designer is working on, and what they say."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from autotune.core.errors import InputError
from autotune.core.estimate import NoValue
from autotune.core.files import Document, parse_toml
from autotune.formats.load import read_game
from autotune.games.game import Game
from autotune.studio.texts import with_document

GAME = "game"
GOAL = "goal"


@contextmanager
def about(which: str) -> Iterator[None]:
    """Errors get the name of their text. The files on disk may say something else by now."""
    try:
        yield
    except InputError as error:
        raise InputError(error.file or which, error.key, error.problem, error.fix) from None
    except NoValue as error:
        raise InputError(which, "", f"the answer {error}", "Try a smaller game.") from None


@lru_cache(maxsize=8)
def _tables(text: str, which: str) -> Document:
    """These are shared: change only a copy."""
    return parse_toml(text, which)


@lru_cache(maxsize=4)
def _game(text: str, name: str) -> Game:
    with about(GAME):
        return read_game({"name": name} | _tables(text, GAME), "", strict=True)


class Draft(NamedTuple):
    game_text: str  # empty for a model
    goal_text: str
    name: str  # of the game, if its text gives none

    @property
    def game(self) -> Game:
        return _game(self.game_text, self.name)

    @property
    def game_tables(self) -> Document:
        """They can be read even while they make no legal game."""
        return _tables(self.game_text, GAME)

    @property
    def goal(self) -> Document:
        return _tables(self.goal_text, GOAL)

    def checked(self) -> "Draft":
        """Itself, if its game can be read."""
        _ = self.game
        return self

    def with_name(self, name: str) -> "Draft":
        if not name.strip():
            raise InputError("", "", "the game needs a name.", "Type one.")
        document = self.game_tables | {"name": name.strip()}
        return self._replace(game_text=with_document(self.game_text, document))

    def with_game(self, document: Document) -> "Draft":
        if "name" not in self.game_tables:
            document = {key: value for key, value in document.items() if key != "name"}
        return self._replace(game_text=with_document(self.game_text, document))

    def with_goal(self, document: Document) -> "Draft":
        if document == self.goal:
            return self
        return self._replace(goal_text=with_document(self.goal_text, document))
