"""Changes to a flowchart, a matrix or a hex flower."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from autotune.games.game import Game
from autotune.report.compare_page.amounts import percent
from autotune.report.compare_page.changes.telling import RULES, Change, Fact, changed_facts
from autotune.report.forms import form_of
from autotune.report.rulebook.words import all_of, paying

_WAYS = "the ways between places"
_MOST_NAMED = 4  # ways out of one place, in a sentence
_MOST_HEXES = 4  # whose ways are told. More are the work of the one rule for the direction
_ENDINGS = {"finish": "ends the game", "hole": "loses the game"}


class _Stop(NamedTuple):
    """A node, a state or a hex."""

    number: int
    ending: str | None
    chances: Mapping[str, Fraction]  # this and the next are by where a way leads
    costs: Mapping[str, frozenset[int]]


def _name(game: Game, label: str) -> str:
    return f"hex {label}" if game.places.noun == "hex" else label


def _stops(game: Game) -> dict[str, _Stop]:
    stops = {}
    for number, node in zip(game.places.numbers, form_of(game).data(game)["nodes"], strict=True):
        chances: dict[str, Fraction] = {}
        costs: dict[str, frozenset[int]] = {}
        for arrow in node["arrows"]:
            if chance := Fraction(arrow["fraction"]):
                to = _name(game, arrow["to"])
                chances[to] = chances.get(to, 0) + chance
                costs[to] = costs.get(to, frozenset()) | {-arrow["money"]}
        stops[_name(game, node["node"])] = _Stop(number, node["ending"], chances, costs)
    return stops


def _going(name: str, to: str) -> str:
    return "stay" if to == name else f"go to {to}"


def _changed_chances(name: str, old: _Stop, new: _Stop) -> Iterator[str]:
    shifts = {
        to: new.chances.get(to, Fraction()) - old.chances.get(to, 0)
        for to in {**new.chances, **old.chances}
    }
    moved = sorted(filter(shifts.__getitem__, shifts), key=lambda to: (-abs(shifts[to]), -shifts[to]))
    parts = []
    for to in moved[:_MOST_NAMED]:
        was, now = (percent(stop.chances.get(to, Fraction())) for stop in (old, new))
        parts.append(f"{_going(name, to)} {now}{'' if parts else ' of the time'} (was {was})")
    if moved[_MOST_NAMED:]:
        parts.append(f"take {len(moved) - _MOST_NAMED:,} more of its ways at other odds")
    if parts and old.chances and new.chances:  # or else it has become an ending, or was one
        yield f"From {name}, you now {all_of(parts)}."


def _paying(costs: frozenset[int]) -> str:
    return all_of((paying(cost) if cost else "pay nothing" for cost in sorted(costs)), "or")


def _changed_costs(name: str, old: _Stop, new: _Stop) -> Iterator[str]:
    alike: dict[tuple[frozenset[int], frozenset[int]], list[str]] = {}
    for to, costs in new.costs.items():
        if costs != old.costs.get(to, {0}):
            alike.setdefault((old.costs.get(to, frozenset({0})), costs), []).append(to)
    for (was, now), ways in alike.items():
        is_all = len(ways) == len(new.costs)
        when = f"On leaving {name}" if is_all else f"From {name} to {all_of(ways, 'or')}"
        yield f"{when}, you now {_paying(now)}. Before, you would {_paying(was)}."


def _added(name: str, stop: _Stop) -> str:
    if stop.ending:
        return f"{name} is new, and {_ENDINGS[stop.ending]}."
    ways = list(stop.chances)
    where = all_of(ways, "or") if len(ways) <= _MOST_NAMED else f"{len(ways):,} places"
    return f"{name} is new, and leads to {where}."


def _facts(game: Game, stops: Mapping[str, _Stop], kept: set[str]) -> dict[object, Fact]:
    start = _name(game, form_of(game).data(game)["start"])
    facts: dict[object, Fact] = {None: Fact("the game starts at", start)}
    for name, stop in stops.items():
        if stop.ending and name in kept:
            facts[name] = Fact(f"coming to {name} {_ENDINGS[stop.ending]}")
    for group, hexes in game.places.groups.items():
        facts |= {at: Fact(f"hex {at} is", group) for at in hexes if f"hex {at}" in kept}
    return facts


def _changed_ways(olds: Mapping[str, _Stop], news: Mapping[str, _Stop]) -> Iterator[Change]:
    for name, new in news.items():
        if old := olds.get(name):
            told = [*_changed_chances(name, old, new), *_changed_costs(name, old, new)]
            yield from (Change(_WAYS, words, [new.number]) for words in told)


def changes_to_a_chart(before: Game, after: Game) -> Iterator[Change]:
    olds = _stops(before)
    news = _stops(after)
    kept = olds.keys() & news.keys()
    yield from changed_facts(RULES, _facts(before, olds, kept), _facts(after, news, kept))
    ways = list(_changed_ways(olds, news))
    if after.places.noun == "hex" and len(olds) != len(news):
        yield Change(RULES, f"The flower has {len(news)} hexes, not {len(olds)}.")
    elif after.places.noun == "hex" and len(ways) > _MOST_HEXES:
        yield Change(_WAYS, f"From {len(ways)} of the {len(news)} hexes, the ways have other odds.")
    else:
        for name in (name for name in news if name not in kept):
            yield Change("the places", _added(name, news[name]), [news[name].number])
        yield from (Change("the places", f"{name} is gone.") for name in olds if name not in kept)
        yield from ways
