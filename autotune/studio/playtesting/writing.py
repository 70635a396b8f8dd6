"""The games that were played by hand, as a playtest sheet."""

from collections.abc import Iterator, Sequence

import pandas as pd

from autotune.core.files import Document
from autotune.games.game import Game
from autotune.playtests.reading.columns import columns_for
from autotune.playtests.reading.headings import ENDING, FINISHED, GAME, TURN
from autotune.report.tables import to_csv
from autotune.studio.playtesting.kept import KeptGame


def sheet_of_games(game: Game, kept: Sequence[KeptGame]) -> str:
    """It has the columns of the kit's sheet, but a game on the screen has no `minutes`."""
    headings = [column.heading for column in columns_for(game)]
    rows = []
    for number, one in enumerate(kept, 1):
        known = one.lengths | {FINISHED: "yes" if one.result else "no"} | one.result
        told = {heading: known.get(heading) for heading in headings}
        rows.append({GAME: number} | told | _circumstances(one))
    return _as_csv(rows)


def sheet_of_turns(kept: Sequence[KeptGame]) -> str:
    turns = [row for number, one in enumerate(kept, 1) for row in _turn_rows(number, one)]
    return _as_csv(turns)


def _turn_rows(number: int, kept: KeptGame) -> Iterator[Document]:
    """A counter may have the name of one of our columns, and then takes its place."""
    for turn, counters in enumerate(kept.turns, 1):
        ending = kept.result.get(ENDING) if turn == kept.lengths["turns"] else None
        row = {GAME: number, TURN: turn} | counters | {GAME: number}
        row.setdefault(ENDING, ending)
        yield row | _circumstances(kept)


def _circumstances(kept: KeptGame) -> Document:
    """For the designer, who may want to leave some games out."""
    return {
        "the computer played": kept.computer or None,
        "with advice": "yes" if kept.had_advice else None,
    }


def _as_csv(rows: list[Document]) -> str:
    frame = pd.DataFrame(rows, dtype=object).dropna(axis="columns", how="all")
    return to_csv(frame.where(frame.notna(), ""))
