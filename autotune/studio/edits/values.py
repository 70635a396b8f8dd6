"""Changing one value of a game by hand. If a search may vary that value, it is pinned."""

from contextlib import suppress
from fractions import Fraction

from autotune.core.chances import to_fraction
from autotune.core.errors import InputError
from autotune.core.files import Document, Value
from autotune.core.section import Section, shown
from autotune.formats import paths
from autotune.games.game import Game
from autotune.search.spaces.knobs import Knob, turned
from autotune.search.spaces.ranges import Steps
from autotune.search.spaces.start import can_lock_alone
from autotune.search.spaces.vary import read_vary
from autotune.studio.draft import GAME, Draft
from autotune.studio.edits.counts import from_own_game
from autotune.studio.edits.following import following
from autotune.studio.edits.resizing import resized
from autotune.studio.edits.sliders import is_percent, numbers_of, room_of, shares_of
from autotune.studio.pins import MENDED_BY_A_REPAIR, drop_dead_pins, is_within, knobs_of, set_pin


def pins_by_value(goal: Document, knobs: list[Knob]) -> dict[str, str]:
    """For each value that a search may change: the pin that holds it."""
    if "repair" in goal:
        return {MENDED_BY_A_REPAIR: MENDED_BY_A_REPAIR}
    return {
        one.name: one.name if can_lock_alone(knob) else knob.path
        for knob in knobs
        for one in knob.parameters
    }


def _has_a_part(knob: Knob, path: str) -> bool:
    """A cell's path doesn't begin with that of its column."""
    return is_within(path, knob.path) or any(one.name == path for one in knob.parameters)


def with_pin(draft: Draft, path: str, on: bool) -> Draft:
    """`path` may stand for several knobs, as flowchart.nodes does."""
    goal = from_own_game(draft)
    knobs = knobs_of(goal, draft.game)
    within = [knob.path for knob in knobs if is_within(knob.path, path)]
    around = [knob for knob in knobs if _has_a_part(knob, path) and knob.path not in within]
    if not on:
        parts = (one.name for knob in knobs if knob.path in within for one in knob.parameters)
        for name in (path, *parts):
            set_pin(goal, name, False)
    for knob in around:
        if not can_lock_alone(knob):
            within.append(knob.path)
        elif not on and knob.path in goal.get("lock", []):  # the rest of it stays pinned
            set_pin(goal, knob.path, False)
            for other in knob.parameters:
                set_pin(goal, other.name, other.name != path)
    for name in within or [path]:
        set_pin(goal, name, on)
    drop_dead_pins(goal, draft.game)
    return draft.with_goal(goal)


def pinned_if_varied(draft: Draft, name: str) -> Draft:
    """Or else a re-tune would only put it back."""
    with suppress(InputError):  # the goal has a fault of its own, which is shown
        held = pins_by_value(draft.goal, knobs_of(draft.goal, draft.game))
        for pin in {pin: None for value, pin in held.items() if is_within(value, name)}:
            draft = with_pin(draft, pin, True)
    return draft


def _spelled_like(old: Value, number: Fraction, given: Value) -> Value:
    if is_percent(old) and to_fraction(percent := f"{float(100 * number):.12g}%") == number:
        return percent
    if isinstance(given, str) and not is_percent(given):
        return given  # a fraction
    return float(number) if number.denominator > 1 or type(old) is float else int(number)


def _with_number(game: Game, path: str, value: Value) -> Document:
    if (number := to_fraction(value)) is None:
        raise InputError("", "", f"{shown(value)} is not a number.", "Type one, such as 12 or 0.5.")
    old = numbers_of(game).get(path)
    document = paths.editable(game.document)
    if number == to_fraction(old):
        return document
    value = _spelled_like(old, number, value)
    knobs = read_vary(Section({path: value}, GAME), document, game.worked_out)
    return turned(document, knobs, [[value]])  # as a search does, so a die's chances sum to 1


def _with_part(game: Game, knob: Knob, part: int, value: Value) -> Document:
    values = [one.options[one.start] for one in knob.parameters]
    if isinstance(knob.parameters[part].options, Steps):
        low, high = room_of(knob, part)
        value = min(max(value, low), high)
    document = paths.editable(game.document)
    if value == values[part]:
        return document
    values[part] = value
    return turned(document, [knob], [values])


def with_value(draft: Draft, path: str, value: Value, part: int | None) -> Draft:
    game = draft.game
    name = path
    if path == "board.squares":
        changed = resized(draft, value)
    elif part is None:
        changed = following(draft, draft.with_game(_with_number(game, path, value)).checked())
    elif (share := shares_of(game).get(path)) and part in range(len(share.knob.parameters)):
        name = share.knob.parameters[part].name
        changed = draft.with_game(_with_part(game, share.knob, part, value)).checked()
    else:
        raise InputError(GAME, path, "the game no longer has this.", "Pick it again.")
    return draft if changed == draft else pinned_if_varied(changed, name)
