"""The form for a game as a whole: its name, and a board's size, die, players, money and looks."""

import re
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Literal, NamedTuple

from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.section import Section
from autotune.formats import paths
from autotune.games.board import THEMES
from autotune.games.cells import LAYOUTS
from autotune.games.game import Game
from autotune.process.play import RANDOM, STRONG
from autotune.studio.draft import GAME, Draft
from autotune.studio.edits.resizing import resized
from autotune.studio.edits.values import pinned_if_varied
from autotune.studio.words import label_of


class _Field(NamedTuple):
    path: str
    kind: Literal["number", "text", "choice"] = "number"
    empty: str = ""  # what holds if the file doesn't say
    choices: Mapping[str, str] = {}  # the words for each; the first holds if the file doesn't say


_LAST_ROLL = {
    "finish": "finishes",
    "stay": "doesn't move",
    "bounce": "bounces back",
    "wrap": "goes round again",
}
_MEETINGS = {
    "": "shares the square",
    "send_back": "sends it back",
    "swap": "swaps with it",
    "block": "is not allowed",
}
_STYLE = "play.style"
_NAME = _Field("name", "text")
_OF_A_BOARD = (
    _Field("board.squares"),
    _Field("die", "text", "d6"),
    _Field("board.overshoot", "choice", choices=_LAST_ROLL),
    _Field("players.count", empty="1"),
    _Field("players.seconds_per_move"),
    _Field("players.meet", "choice", choices=_MEETINGS),
    _Field("money.start"),
    _Field("money.square_cost", empty="0"),
    _Field("board.layout", "choice", choices={one: one for one in LAYOUTS}),
    _Field("board.columns"),
    _Field("board.theme", "choice", choices={one: one for one in THEMES}),
)


def _fields(game: Game) -> list[_Field]:
    fields = [_NAME, *_OF_A_BOARD] if game.has_track else [_NAME]
    if game.has_track and game.chooses:
        styles = {"": "as well as they can", STRONG: "by strong play", RANDOM: "at random"}
        styles |= {name: f"in the style {name}" for name in game.styles}
        fields.append(_Field(_STYLE, "choice", choices=styles))
    return fields


def _die_in_words(die: Value) -> Value:
    """A table stays a table, if one line can't say it."""
    if isinstance(die, dict) and "faces" in die:
        return ", ".join(map(str, die["faces"])) if isinstance(die["faces"], list) else die
    return die.get("roll", die) if isinstance(die, dict) else die


def _die_from(words: str) -> Document:
    faces = re.split(r"[,;\s]+", words.strip(",; "))
    if not re.search(r"[,;]", words) and not all(re.fullmatch(r"-?\d+", one) for one in faces):
        return {"roll": words}
    if len(faces) == 1:
        fix = f"Write d{words} for a die with so many sides, or list its faces: 1, 1, 2, 3."
        raise InputError("", "", f"{words} is not a die.", fix)
    return {"faces": [int(one) if re.fullmatch(r"-?\d+", one) else one for one in faces]}


def setup(game: Game) -> list[Document]:
    form = []
    for field in _fields(game):
        value = None
        with suppress(KeyError):
            value = paths.value_at(game.document, tuple(field.path.split(".")))
        if field.path == "die":
            value = _die_in_words(value)
        elif field.path == "board.theme" and game.board:
            value = game.board.theme  # which, if the file doesn't say, depends on the track
        shown = field._asdict() | {"label": label_of(field.path), "value": value}
        if field.path == _STYLE and isinstance(value, str) and value not in field.choices:
            shown["choices"] = {**field.choices, value: value}  # "best" or "alone", as in the file
        if isinstance(value, list | dict):
            shown |= {"value": None, "empty": "several values: type to replace them"}
        form.append(shown)
    return form


def _with_key(document: Document, path: str, value: Value) -> Document:
    """None takes the key away, and its table too if that is then empty."""
    name, _, key = path.partition(".")
    if key:
        table = _with_key(document.get(name, {}), key, value)
        if name == "players" and table:
            table = {"count": 1} | table
        value = table or None
    return {k: one for k, one in (document | {name: value}).items() if one is not None}


def with_setup(draft: Draft, path: str, value: Value) -> Draft:
    known = [field.path for field in _fields(draft.game)]
    path = Section({"path": path}, GAME).choice("path", known)
    value = None if value == "" else value
    if path == "name":
        return draft.with_name(Section({"name": value or ""}, GAME).text("name"))
    if path == "board.squares":
        return pinned_if_varied(resized(draft, "" if value is None else value), path)
    if path == "die" and value is not None:
        value = _die_from(str(value))
    document = _with_key(deepcopy(dict(draft.game.document)), path, value)
    try:
        return pinned_if_varied(draft.with_game(document).checked(), path)
    except InputError as error:
        if error.key != _STYLE or path == _STYLE or _STYLE not in known:
            raise
        fix = f"First set “{label_of(_STYLE)}” to another way."
        raise InputError(error.file, error.key, error.problem, fix) from None
