"""The model: its parameters, and the figures of Suwanviwatana and Iida (arXiv 1711.03580)."""

import math
from collections.abc import Iterator
from statistics import linear_regression
from typing import Any

import numpy as np

from autotune.core.section import Section
from autotune.models.kernels import words
from autotune.models.model import Model, Params
from autotune.models.word_tiles import game
from autotune.models.word_tiles.word_list import trie_of, words_of

DEFAULTS: Params = {
    "size": 15,
    "premiums": [],
    "words": "",
    "dictionary": 1.0,
    "knowledge": 1.0,
    "learning_levels": [],
}


def check(params: Params) -> None:
    given = Section(params, "")
    if not given.whole("size", low=5, high=15) % 2:
        given.fail("size", "the board needs a middle square.", "Give an odd size, from 5 to 15.")
    rows = given.texts("premiums")
    square = len(rows) % 2 and 3 <= len(rows) <= 25 and {len(row) for row in rows} == {len(rows)}
    if rows and not (square and set("".join(rows)) <= set(game.PREMIUMS)):
        fix = "Give an odd number of rows, 3 to 25, each that long, of the marks . d t D and T."
        given.fail("premiums", "this is not a square board.", fix)
    if len(words_of(given.text("words"))) < 2:
        fix = 'Write words = { file = "list.txt" }, with a word a line in that file.'
        given.fail("words", "this is no list of words.", fix)
    if not given.chance("dictionary"):
        given.fail("dictionary", "the dictionary is empty.", "Give a share above 0.")
    given.chance("knowledge")
    levels = params["learning_levels"]
    if levels != [] and (not isinstance(levels, list) or len(set(map(str, levels))) < 2):
        given.fail("learning_levels", "a slope needs two levels.", "Write, say, [0.2, 0.6, 1].")
    _shares(params)


def _shares(params: Params) -> tuple[float, list[float]]:
    """The dictionary's share, and the players' knowledge followed by the learning levels."""

    def share(key: str, value: Any) -> float:
        return float(Section({key: value}, "").chance(key))

    levels = [share("learning_levels", level) for level in params["learning_levels"]]
    return share("dictionary", params["dictionary"]), [
        share("knowledge", params["knowledge"]),
        *levels,
    ]


def _games(
    params: Params, rng: np.random.Generator
) -> Iterator[tuple[words.TileTable, list[game.TileTurn]]]:
    """One game at each level, on the same bag. Those who know more know all that others do."""
    trie = trie_of(params["words"])
    (dictionary, levels) = _shares(params)
    bag = rng.permutation(game.BAG).tolist()
    luck = rng.random((3, len(trie.words)))
    luck[1:] += luck[0] >= dictionary  # a word outside the dictionary is known to nobody
    known = np.empty((2, len(trie.first)), np.int32)
    for level in levels:
        for player in range(2):
            words.learn(trie, luck[1 + player], level, known[player])
        table = game.new_table(params["premiums"] or game.standard_board(int(params["size"])))
        yield table, list(game.turns(trie, list(known), table, bag))


def play(params: Params, rng: np.random.Generator) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for level, (_, turns) in enumerate(_games(params, rng)):
        prefix = f"_{level}_" if level else ""
        figures[f"{prefix}length"] = len(turns)
        figures[f"{prefix}branching"] = sum(turn.choices for turn in turns) / len(turns)
        if not level:
            first, second = turns[-1].scores
            figures |= {
                "passes": sum(not turn.move for turn in turns),
                "points": (first + second) / 2,
            }
            figures["first_player_wins"] = first > second
            figures["score_history"] = [turn.scores for turn in turns]
    return figures


def derive(params: Params, means: dict[str, float]) -> dict[str, float]:
    def complexity(prefix: str) -> float:
        length = means[f"{prefix}length"]
        branching = means[f"{prefix}branching"]
        return length * math.log(branching) if branching else math.nan

    figures, (dictionary, (_, *levels)) = {"complexity": complexity("")}, _shares(params)
    if levels:
        slope = linear_regression(levels, [complexity(f"_{i + 1}_") for i in range(len(levels))])[0]
        figures["learning_coefficient"] = slope / dictionary
    return figures


def _letter(tile: int) -> str:
    return (
        "." if tile == words.EMPTY else chr((tile & 31) + ord("a" if tile & words.BLANK else "A"))
    )


def show(params: Params, rng: np.random.Generator) -> Iterator[str]:
    table, turns = next(_games(params, rng))
    replay = table._replace(tiles=np.full_like(table.tiles, words.EMPTY))
    for number, turn in enumerate(turns):
        rack = "".join("?" if tile == words.BLANK_TILE else _letter(tile) for tile in turn.rack)
        deed = "passes"
        if turn.move:
            for row, column, tile in game.squares_of(replay, turn.move):
                replay.tiles[0, row, column] = replay.tiles[1, column, row] = tile
            score, way, line, end = turn.move[: words.COUNT]
            word = "".join(map(_letter, replay.tiles[way, line, :end])).rpartition(".")[2]
            row, column = (end - len(word), line) if way else (line, end - len(word))
            where = f"{'down' if way else 'across'} from row {row}, column {column}"
            deed = f"lays {word} {where} for {score}, the best of {turn.choices:,}"
        yield (
            f"{number + 1}. Player {number % 2 + 1} holds {rack} and {deed}. "
            + "{} to {}.".format(*turn.scores)
        )
    yield ""
    yield from (" ".join(map(_letter, row)) for row in table.tiles[0, 1:-1, 1:-1])


MODEL = Model(play, defaults=DEFAULTS, check=check, derive=derive, show=show)
