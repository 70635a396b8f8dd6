"""The values of a game that have sliders, and the parts of a goal that have forms."""

import math
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction

from autotune.core.chances import to_fraction
from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.section import Section
from autotune.formats import paths
from autotune.formats.across import with_setting
from autotune.formats.flowchart import NODE_KEYS
from autotune.games.game import Game
from autotune.metrics.goals import read_objective, specs_of
from autotune.search.spaces.knobs import Knob, turned
from autotune.search.spaces.place import read_place
from autotune.search.spaces.ranges import Steps, values_of
from autotune.search.spaces.vary import entries, read_vary
from autotune.studio.draft import GAME, GOAL, Draft
from autotune.studio.pieces import pins

_MOST_SLIDERS = 120
_NUMBERED = ("numbers", "counters", "money", "players", "board", "die", "turn", "flowchart")
_NOT_PLAY = ("board.columns", "money.square_cost.", "board.start", "players.safe", "turn.")


def _numbers(part: Value, path: str) -> Iterator[tuple[str, Fraction]]:
    if isinstance(part, list | dict):
        for key, one in part.items() if isinstance(part, dict) else enumerate(part, 1):
            yield from _numbers(one, f"{path}.{key}")
    elif not isinstance(part, bool) and (number := to_fraction(part)) is not None:
        yield path, number


def _range(path: str, among: list[Fraction]) -> Document:
    """Wide enough to explore, and the same for all the entries of a list."""
    if any(one.denominator > 1 for one in among):
        top = 1 if max(map(abs, among)) <= 1 else math.ceil(2 * max(map(abs, among)))
        step = 10.0 ** math.floor(math.log10(top / 100))
    else:
        top, step = max(2 * int(max(map(abs, among))), 10), 1
    least = {"board.squares": 2, "players.count": 1}.get(path, -top if min(among) < 0 else 0)
    return {"min": least, "max": top, "step": step}


def _shares(game: Game) -> list[tuple[Knob, Document]]:
    """Each node's ranges and a flower's directions, with the [vary] that gives them."""
    wishes: list[Document] = [{"flower.directions": "any"}] * ("flower" in game.document)
    for name, node in game.document.get("flowchart", {}).get("nodes", {}).items():
        path, arrows = f"flowchart.nodes.{name}", [v for k, v in node.items() if k not in NODE_KEYS]
        targets = [one["to"] if isinstance(one, dict) else one for one in arrows]
        wishes += [{path: "ranges"}, *({f"{path}.{to}": [0.0, 1.0]} for to in targets[:1])]
    found: dict[str, tuple[Knob, Document]] = {}
    for wish in wishes[: 2 * _MOST_SLIDERS]:
        with suppress(InputError):
            for knob in read_vary(Section(wish, GAME), dict(game.document), game.worked_out):
                found.setdefault(knob.path, (knob, wish))
    return list(found.values())


def sliders(game: Game, saved: Game | None) -> list[Document]:
    """Their ranges come from the saved game too, so that they don't shrink under the hand."""

    def numbers(one: Game) -> dict[str, Fraction]:
        found = (n for table in _NUMBERED for n in _numbers(one.document.get(table), table))
        return {path: n for path, n in found if not path.startswith(_NOT_PLAY)}

    now, before = numbers(game), numbers(saved) if saved else {}
    found: list[Document] = []
    for path, value in list(now.items())[:_MOST_SLIDERS]:
        stem, _, last = path.rpartition(".")
        alike = [p for p in now if p == path or (last.isdecimal() and p.rpartition(".")[0] == stem)]
        span = _range(path, [before.get(p, now[p]) for p in alike])
        span |= {"min": min(span["min"], float(value)), "max": max(span["max"], float(value))}
        found.append({"path": path, "value": float(value), "varies_as": {path: span}} | span)
    for knob, wish in _shares(game):
        for number, one in enumerate(knob.parameters):
            own: Document = {
                "path": knob.path,
                "part": number,
                "label": one.name,
                "varies_as": wish,
            }
            if isinstance(one.options, Steps):
                own |= {"min": 0, "max": len(one.options) - 1, "step": 1}
                own |= {"words": knob.words(game.document).partition(": ")[2]}
            else:
                own["choices"] = values_of(one.options)
            found.append(own | {"value": one.options[one.start]})
    return found[:_MOST_SLIDERS]


def with_value(draft: Draft, path: str, value: Value, part: int | None) -> Draft:
    game = draft.game
    if part is None:
        return draft.with_game(with_setting(game.document, {path: value}, GAME))
    for knob in (knob for knob, _ in _shares(game) if knob.path == path):
        values = [one.options[one.start] for one in knob.parameters]
        values[part] = value
        return draft.with_game(turned(paths.editable(game.document), [knob], [values]))
    raise InputError(GAME, path, "the game no longer has this.", "Pick it again.")


def flat(goal: Document, table: str) -> Document:
    """Of [goals] or [vary], with each name whole, however it was written."""
    section = Section(goal, GOAL).table(table)
    if table == "goals":
        return {name: spec.data for name, spec in specs_of(section, "")}
    return {path: own.data[key] for path, own, key in entries(section)}


def with_entry(draft: Draft, table: str, name: str, value: Value) -> Draft:
    """One line of [goals], [place], [vary] or [run]. None takes it away."""
    goal, game = deepcopy(draft.goal), draft.game if draft.game_text else None
    table = Section({"table": table}, GOAL).choice("table", ("goals", "place", "vary", "run"))
    own = Section(goal, GOAL).table(table).data
    own = flat(goal, table) if table in ("goals", "vary") and name not in own else own
    goal[table] = {k: v for k, v in (own | {name: value}).items() if v is not None}
    if value is None and name in pins(goal):
        goal["lock"] = [one for one in pins(goal) if one != name]
    if value is not None and table == "goals":
        read_objective(Section({"goals": {name: value}}, GOAL))
    if value is not None and table == "place" and game and game.board:
        read_place(Section({name: value}, GOAL, "place"), game.board.squares)
    if value is not None and table == "vary" and game:
        read_vary(Section(goal, GOAL).table("vary"), paths.editable(game.document), game.worked_out)
    return draft.with_goal(goal)
