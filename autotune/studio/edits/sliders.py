"""A slider for each number of a game, and for the way that it shares out a die."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from autotune.core.chances import to_fraction
from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.section import Section
from autotune.formats import paths
from autotune.formats.flowchart import arrows_of, targets_of
from autotune.games.game import Game
from autotune.search.spaces.knobs import Knob
from autotune.search.spaces.ranges import Range, Steps, values_of
from autotune.search.spaces.vary import read_vary
from autotune.studio.draft import GAME
from autotune.studio.words import label_of

_MOST_SLIDERS = 120
_NUMBERED = ("numbers", "counters", "money", "piles", "players", "board", "die", "flowchart")
_NOT_PLAY = ("board.columns", "money.square_cost.", "board.start", "players.safe", "players.teams")
_LEAST = {"board.squares": 2, "players.count": 1, "players.seconds_per_move": 1, "board.laps": 1}
_ROOM = 2  # times its value, that a slider reaches
_LEAST_TOP = 10  # of a slider of whole numbers
_LEAST_STEPS = 50  # of a slider of fractions
_FINEST = 10_000  # steps, past which a hand can't tell them apart


class Share(NamedTuple):
    """A node's ranges or a flower's directions."""

    knob: Knob
    varies_as: Document  # the [vary] that gives it


def _numbers(part: Value, path: str) -> Iterator[tuple[str, Value]]:
    if isinstance(part, list | dict):
        for key, one in part.items() if isinstance(part, dict) else enumerate(part, 1):
            yield from _numbers(one, f"{path}.{key}")
    elif to_fraction(part) is not None:
        yield path, part


def _is_played_by(path: str) -> bool:
    if path.startswith("flowchart.") and not path.startswith("flowchart.die."):
        return path.endswith((".cost", ".reward")) or ".die." in path  # a place may be named "2"
    return not path.startswith(_NOT_PLAY)


def numbers_of(game: Game) -> Document:
    """By path, as the file spells them."""
    found = (pair for table in _NUMBERED for pair in _numbers(game.document.get(table), table))
    return {path: value for path, value in found if _is_played_by(path)}


def is_percent(value: Value) -> bool:
    return isinstance(value, str) and value.rstrip().endswith("%")


def _step(among: Sequence[Fraction], top: Fraction) -> Fraction:
    """A power of ten on which the values lie, if one isn't too fine."""
    step = Fraction(10) ** math.floor(math.log10(top / _LEAST_STEPS))
    finer = step
    while any(one % finer for one in among) and top / finer <= _FINEST:
        finer /= 10
    return finer if top / finer <= _FINEST else step


def _span(path: str, written: Sequence[Value], allowed: Range | None) -> Document:
    """Wide enough to explore, and to reach all that the goal allows."""
    among = [to_fraction(one) or Fraction() for one in written]
    largest = max(map(abs, among))
    is_whole = all(type(one) is int for one in written)
    top = _ROOM * largest or Fraction(1)
    if is_whole:
        top = max(top, Fraction(_LEAST_TOP))
    elif largest <= 1:  # most likely a chance
        top = min(top, Fraction(1))
    if isinstance(allowed, Steps):
        ends = [allowed.low, allowed.low + allowed.step * (allowed.count - 1)]
        top = max(top, *map(abs, ends))
        among += [*ends, allowed.step]
        is_whole = is_whole and allowed.whole
    step = Fraction(1) if is_whole else _step(among, top)
    top = math.ceil(top / step) * step
    least = min(_LEAST.get(path, -top if min(among) < 0 else 0), *among[: len(written)])
    plain = int if is_whole else float
    return {"min": plain(least), "max": plain(top), "step": plain(step)}


def shares_of(game: Game) -> dict[str, Share]:
    wishes: list[Document] = [{"flower.directions": "any"}] if "flower" in game.document else []
    for name, node in game.document.get("flowchart", {}).get("nodes", {}).items():
        path = f"flowchart.nodes.{name}"
        wishes.append({path: "ranges"})  # if it has a die; or else:
        wishes += [{f"{path}.{to}": [0.0, 1.0]} for to in targets_of(node)[:1]]
    found: dict[str, Share] = {}
    for wish in wishes[: 2 * _MOST_SLIDERS]:
        with suppress(InputError):
            for knob in read_vary(Section(wish, GAME), dict(game.document), game.worked_out):
                found.setdefault(knob.path, Share(knob, wish))
    return found


def _first_range(path: str, span: Document, value: float) -> Document:
    """For [vary]. A far smaller board would have no room for what lies on it."""
    if path == "board.squares":
        return span | {"min": max(math.ceil(value / _ROOM), _LEAST[path])}
    return span


def _of_numbers(game: Game, saved: Game | None, knobs: Sequence[Knob]) -> Iterator[Document]:
    """Their ranges come from the saved game too, so that they don't shift under the hand."""
    now = numbers_of(game)
    before = numbers_of(saved) if saved else {}
    allowed = {one.name: one.options for knob in knobs for one in knob.parameters}
    for path, value in list(now.items())[:_MOST_SLIDERS]:
        stem, _, last = path.rpartition(".")
        alike = [p for p in now if p == path or (last.isdecimal() and p.rpartition(".")[0] == stem)]
        span = _span(path, [before.get(p, now[p]) for p in alike], allowed.get(path))
        number = float(to_fraction(value) or 0)
        if not span["min"] <= number <= span["max"] or (type(span["step"]) is int and number % 1):
            span = _span(path, [now[p] for p in alike], allowed.get(path))
        yield span | {
            "path": path,
            "name": label_of(path),
            "varied_name": label_of(path),
            "value": number,
            "written": value,
            "is_percent": is_percent(value),
            "varies_as": {path: _first_range(path, span, number)},
        }


def room_of(knob: Knob, part: int) -> tuple[int, int]:
    """A border between two arrows stops at the next, which leaves the other arrows alone."""
    borders = [0, *(one.start for one in knob.parameters), len(knob.parameters[0].options) - 1]
    return borders[part], borders[part + 2]


def _of_a_share(game: Game, share: Share) -> Iterator[Document]:
    knob = share.knob
    for part, one in enumerate(knob.parameters):
        own = {"path": knob.path, "part": part, "label": one.name, "varies_as": share.varies_as}
        own |= {"value": one.options[one.start], "varied_name": label_of(knob.path)}
        if not isinstance(one.options, Steps):
            yield own | {"name": label_of(one.name), "choices": values_of(one.options)}
            continue
        low, high = room_of(knob, part)
        if low == high:
            continue
        node = paths.value_at(game.document, knob.steps)
        results, targets = (
            each[part : part + 2] for each in (list(arrows_of(node)), targets_of(node))
        )
        yield own | {
            "name": f"From {knob.steps[-1]}: {' or '.join(targets)}",
            "words": " · ".join(map("{} to {}".format, results, targets)),
            "min": low,
            "max": high,
            "step": 1,
        }


def sliders(game: Game, saved: Game | None, knobs: Sequence[Knob]) -> list[Document]:
    """`knobs` are those of the goal."""
    found = list(_of_numbers(game, saved, knobs))
    for share in shares_of(game).values():
        found += _of_a_share(game, share)
    return found[:_MOST_SLIDERS]
