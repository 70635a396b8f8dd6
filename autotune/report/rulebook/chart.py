"""The rules of a flowchart, a matrix or a hex flower."""

import re
from collections.abc import Iterable, Iterator

from autotune.core.section import Section
from autotune.formats.dice import read_die
from autotune.formats.flowchart import ELSE, horizon_of, is_chance
from autotune.games.dice import Die
from autotune.games.graph import STEPS, Arrow, Flower, GraphGame
from autotune.process.names import Ending
from autotune.report.rulebook import words
from autotune.report.rulebook.words import Chapter, Line, all_of, paying, sentence

_WAYS = dict(
    zip(
        STEPS,
        ("up", "up and right", "down and right", "down", "down and left", "up and left"),
        strict=True,
    )
)


def _results(key: str) -> str:
    return "on anything else" if key == ELSE else f"on {', '.join(map(str.strip, key.split(',')))}"


def _rolling(die: Die, keys: Iterable[str]) -> str:
    has_zero = die.notation in ((1, 10, 0), (1, 100, 0)) and re.search(r"\b0+\b", " ".join(keys))
    return words.rolling(die) + (" (0 is its highest)" if has_zero else "")


def _draw_at(game: GraphGame, name: str, arrows: list[Arrow]) -> tuple[str, list[str]]:
    chart = Section(game.document.get("flowchart", {}), game.file, "", game.worked_out)
    node = chart.table("nodes").table(name)
    keys = [arrow.results for arrow in arrows]
    if not node or keys == [ELSE] or any(is_chance(node, key) for key in keys):
        return words.by_a_die([arrow.chance for arrow in arrows])
    die = read_die(node if "die" in node else chart, [], horizon=horizon_of(keys))
    return _rolling(die, keys), list(map(_results, keys))


def _nodes(game: GraphGame) -> Iterator[str | Line]:
    for node, every in game.arrows.items():
        name = game.places.label(node)
        arrows = [arrow for arrow in every if arrow.chance]
        how, results = _draw_at(game, name, arrows) if arrows[1:] else ("", ["always"])
        yield f"At {name}, {how}:" if how else f"At {name}:"
        for when, arrow in zip(results, arrows, strict=True):
            stays = arrow.to == node and node not in game.endings
            go = "stay" if stays else f"go to {game.places.label(arrow.to)}"
            money = f", and {paying(-arrow.money)}" if arrow.money else ""
            yield Line(sentence(f"{when}, {go}{money}"), 1)


def _aim(game: GraphGame, name: dict[int, str]) -> Iterator[str]:
    yield from words.seats(game)
    yield f"Start at {name[game.start]}. Each turn is one move."
    won, lost = (
        all_of((name[node] for node, own in game.endings.items() if own == kind), "or")
        for kind in (Ending.FINISH, Ending.HOLE)
    )
    if won:
        is_a_race = game.players and game.players.count > 1
        race = " The first to get there wins." if is_a_race else ""
        yield f"Your game ends when you come to {won}.{race}"
    if lost:
        yield f"If you come to {lost}, {words.restart(game)}."
    if game.start in game.endings and game.start in game.arrows:
        yield f"Starting at {name[game.start]} doesn't count. Any move that ends there does."
    if not game.endings and not (game.purse and game.purse.win_at):
        yield "There is no ending. Play for as long as you like."
    yield from words.survivors(game, bool(lost))


def of_a_chart(game: GraphGame) -> list[Chapter]:
    names = {node: game.places.label(node) for node in game.places.numbers}
    return words.chapters(
        {"The game": _aim(game, names), "Your turn": _nodes(game), "Money": words.purse(game)}
    )


def of_a_flower(game: Flower) -> list[Chapter]:
    names = {at: f"hex {at} ({name})" for at, name in enumerate(game.names, 1)}
    ways = (
        Line(sentence(f"{_results(key)}, {f'go {_WAYS[way]}' if way in _WAYS else 'stay'}"), 1)
        for key, way in game.ways.items()
    )
    edge = "A step off the edge comes back at the far end of the same line of hexes."
    exceptions = [
        f"From {names[at]}, a step {_WAYS[way]} "
        + ("is not taken." if to == at else f"leads to {names[to]}.")
        for (at, way), to in game.exceptions.items()
    ]
    marks = [
        "Each is a circle on that side of the hex: \u00d7 stays, and a number leads to that hex."
    ]
    return words.chapters(
        {
            "The game": _aim(game, names),
            "Your turn": [
                sentence(f"{_rolling(game.die, game.ways)}, and move one hex"),
                *ways,
                edge,
            ],
            "Exceptions": marks + exceptions if exceptions else [],
            "The hexes": (
                f"{name}: {words.squares(where)}." for name, where in game.places.groups.items()
            ),
        }
    )
