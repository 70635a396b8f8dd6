"""When a row is renamed or removed, what names it follows: piles, rules, goals, ranges and pins."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from functools import partial

from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.section import Section
from autotune.formats.across import each_path
from autotune.formats.table_paths import cell_path
from autotune.formats.table_sheets.headings import DO, TEXTS, field_name
from autotune.metrics.registry import DEFINITIONS
from autotune.metrics.signatures import split_roles
from autotune.studio.draft import GAME, GOAL, Draft
from autotune.studio.edits.entries import goals_in
from autotune.studio.pins import pins, ranges, set_pins
from autotune.studio.rows import names_of

_NOT_FORMULAS = ("name", "tables")  # of a game's file
# In a figure's formula: a text in quotes, as in figure("chosen.Gold"), or a bare name with dots.
_METRIC = re.compile(r"""(?P<quote>["'])(?P<quoted>.*?)(?P=quote)|(?<![\w.])\w+(\.\w+)+""")


def _piles_of(game: Document, table: str) -> Iterator[Section]:
    top = Section(game, GAME)
    for piles in (top.table("piles"), top.table("players").table("piles")):
        yield from (pile for pile in map(piles.table, piles) if pile.data.get("of") == table)


def _with_piles(draft: Draft, table: str, old: str, new: str | None) -> Draft:
    game = deepcopy(draft.game_tables)
    for pile in _piles_of(game, table):
        if isinstance(start := pile.data.get("start"), dict):
            renamed = {new if name == old else name: copies for name, copies in start.items()}
            pile.data["start"] = {name: n for name, n in renamed.items() if name is not None}
    return draft.with_game(game)


def _with_paths(draft: Draft, table: str, old: str, new: str | None) -> Draft:
    """In [vary] and the pins: those of its cells, and of its copies in a pile."""
    starts = [f"{pile.path}.start" for pile in _piles_of(draft.game_tables, table)]

    def moved(path: str) -> str | None:
        row, _, heading = path.rpartition(".")
        if row.removeprefix("tables.") == f"{table}.{old}":
            return new and cell_path(table, new, heading)
        for start in starts:
            if path == f"{start}.{old}":
                return new and f"{start}.{new}"
        return path

    goal = deepcopy(draft.goal)
    if any(moved(path) != path for path in ranges(goal)):
        goal["vary"] = {to: own for path, own in ranges(goal).items() if (to := moved(path))}
    set_pins(goal, filter(None, map(moved, pins(goal))))
    if new:
        top = Section(goal, GOAL)
        cases = top.table("cases")
        for owner, key in [(top, "across"), *((cases.table(name), "set") for name in cases)]:
            values = {path: part.data[last] for path, part, last in each_path(owner.table(key))}
            if any(moved(path) != path for path in values):
                owner.data[key] = {moved(path): value for path, value in values.items()}
    return draft.with_goal(goal)


def _each_text(part: Value, change: Callable[[str], str]) -> Value:
    if isinstance(part, dict):
        return {key: _each_text(one, change) for key, one in part.items()}
    if isinstance(part, list):
        return [_each_text(one, change) for one in part]
    return change(part) if isinstance(part, str) else part


def _renamed_metric(metric: str, old: str, new: str) -> str:
    """Only where a row's name can stand: the 2 of `seat_wins.2` is no card."""
    stem, _, given = metric.partition(".")
    match DEFINITIONS[stem].argument if stem in DEFINITIONS else "":
        case "option" | "role" | "tally" | "target" | "place" if given == old:
            return f"{stem}.{new}"
        case "option" if given.partition(".")[2] == old:  # after a question
            return metric.removesuffix(old) + new
        case "tally and percent" if given.startswith(f"{old}."):
            return f"{stem}.{new}{given.removeprefix(old)}"
        case "two roles" if old in (roles := split_roles(given, [old])):
            return ".".join([stem, *(new if role == old else role for role in roles)])
        case "two roles" if given.endswith(f".{old}"):  # after a name with dots of its own
            return metric.removesuffix(old) + new
    return metric


def _with_metrics(draft: Draft, old: str, new: str) -> Draft:
    """In the game's figures and its aim, and in the names of goals."""

    def renamed(metric: str) -> str:
        return _renamed_metric(metric, old, new)

    def in_a_figure(found: re.Match[str]) -> str:
        metric = found["quoted"] or found[0]
        if renamed(metric) == metric:
            return found[0]
        quoted = json.dumps(renamed(metric), ensure_ascii=False)
        if found["quote"]:
            return quoted
        return renamed(metric) if new.isidentifier() else f"figure({quoted})"

    game = deepcopy(draft.game_tables)
    if "figures" in game:
        game["figures"] = _each_text(game["figures"], partial(_METRIC.sub, in_a_figure))
    if "aim" in Section(game, GAME).table("play"):
        game["play"]["aim"] = _each_text(game["play"]["aim"], renamed)
    goal = deepcopy(draft.goal)
    cases = Section(goal, GOAL).table("cases")
    for owner in (goal, *(cases.table(name).data for name in cases)):
        goals = goals_in(owner)
        if any(renamed(name) != name for name in goals):
            owner["goals"] = {renamed(name): one for name, one in goals.items()}
    return draft.with_game(game).with_goal(goal)


def _with_mentions(draft: Draft, old: str, new: str) -> Draft:
    """In quotes in any formula, and as all that another cell holds."""
    quoted = re.compile(rf"""(["']){re.escape(old)}\1""")

    def in_a_formula(text: str) -> str:
        return quoted.sub(lambda _: json.dumps(new, ensure_ascii=False), text)

    def in_a_cell(heading: str, value: Value) -> Value:
        if field_name(heading) == DO:
            return _each_text(value, in_a_formula)
        return new if value == old and field_name(heading) not in TEXTS else value

    for table in draft.table_names:
        rows = [{key: in_a_cell(key, one) for key, one in r.items()} for r in draft.rows(table)]
        draft = draft.with_rows(table, rows)
    game = draft.game_tables
    formulas = {key: part for key, part in game.items() if key not in _NOT_FORMULAS}
    draft = draft.with_game(game | _each_text(formulas, in_a_formula))
    goal = deepcopy(draft.goal)
    if "require" in goal:
        goal["require"] = _each_text(goal["require"], in_a_formula)
    return draft.with_goal(goal)


def with_row_renamed(draft: Draft, table: str, old: str, new: str) -> Draft:
    """The row has its new name already. A part that has a slip is left as it is."""
    with suppress(InputError):
        draft = _with_piles(draft, table, old, new)
        draft = _with_paths(draft, table, old, new)
    with suppress(InputError):
        # If another table has a row of that name, the rules may mean that one.
        if not any(old in names_of(draft.rows(other)) for other in draft.table_names):
            draft = _with_mentions(draft, old, new)
            draft = _with_metrics(draft, old, new)
    return draft


def with_row_forgotten(draft: Draft, table: str, name: str) -> Draft:
    """A rule or a goal that names it stays, for the designer to mend."""
    with suppress(InputError):
        draft = _with_piles(draft, table, name, None)
        draft = _with_paths(draft, table, name, None)
    return draft
