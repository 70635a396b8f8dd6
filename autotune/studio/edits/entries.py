"""The lines of a goal that have forms: those of [goals], [place], [vary] and [run]."""

from contextlib import suppress
from copy import deepcopy

from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.section import Section
from autotune.core.words import counted
from autotune.metrics.goals import read_objective, specs_of
from autotune.metrics.stars import find_metrics, names_for, stars_in
from autotune.report.rulebook.effects import title_of
from autotune.search.spaces.place import read_place
from autotune.studio.draft import GOAL, Draft
from autotune.studio.edits.counts import from_own_game
from autotune.studio.pieces import full_species_of, noun_of, pieces_of
from autotune.studio.pins import drop_dead_pins, knobs_of, pins, ranges

_TABLES = ("goals", "place", "vary", "run")


def goals_in(goal: Document) -> Document:
    """[goals], with each name whole, however it was written."""
    return {name: spec.data for name, spec in specs_of(Section(goal, GOAL).table("goals"), "")}


def _check_count(draft: Draft, goal: Document, species: str) -> None:
    if not (board := draft.game.board):
        return
    wishes = Section({species: goal["place"][species]}, GOAL, "place")
    place = read_place(wishes, board.squares)
    place.check_effects(board)
    kinds = (*place.kinds, *place.unwanted)
    pinned = [one for one in pieces_of(draft.game) if one.name in pins(goal)]
    for kind in kinds:
        most = sum(one.counts[-1] for one in kinds if one.full_name == kind.full_name)
        count = sum(full_species_of(one, board) == kind.full_name for one in pinned)
        if most < count:
            noun = f"{title_of(kind.effect)} square" if kind.effect else noun_of(species, board)
            problem = f"the board has {counted(count, f'pinned {noun}')}."
            raise InputError("", "", problem, "Unpin or remove some first.")


def with_entry(draft: Draft, table: str, name: str, value: Value) -> Draft:
    """None takes the line away."""
    table = Section({"table": table}, GOAL).choice("table", _TABLES)
    has_game = bool(draft.game_text)
    # The page shows counts of all the pieces, with those that the board has.
    goal = from_own_game(draft) if table == "place" and has_game else deepcopy(draft.goal)
    own = Section(goal, GOAL).table(table).data
    if name not in own and table in ("goals", "vary"):
        own = goals_in(goal) if table == "goals" else ranges(goal)
    goal[table] = {key: one for key, one in (own | {name: value}).items() if one is not None}
    if table == "goals" and value is not None:
        read_objective(Section({"goals": {name: value}}, GOAL))
    elif table == "place" and has_game and value is not None:
        _check_count(draft, goal, name)
    elif table == "vary" and has_game and value is not None:
        knobs_of(goal, draft.game)
    elif table == "vary" and has_game:
        with suppress(InputError):  # another path is wrong too, and is yet to be taken away
            drop_dead_pins(goal, draft.game)
    return draft.with_goal(goal)


def with_goal_renamed(draft: Draft, name: str, other: str) -> Draft:
    """As from moves_percentile.90 to moves_percentile.50."""
    goals = goals_in(draft.goal)
    if other in goals:
        raise InputError("", "", "there is a goal on that already.", "Change that one instead.")
    if stars_in(other):
        names_for(other, draft.game, GOAL, "")
    else:
        find_metrics([other], draft.game, GOAL, "", strict=False)
    renamed = {other if old == name else old: spec for old, spec in goals.items()}
    return draft.with_goal(draft.goal | {"goals": renamed})
