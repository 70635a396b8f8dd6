"""The figures of a sheet that has a row for each turn.

Each cell is set beside what the game expects after the rows before it. So one early stroke of luck
counts once, though it shows in every later row, and a log may stop anywhere. A replica draws each
cell afresh from what was expected of it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from autotune.core.arrays import Floats
from autotune.core.words import figure
from autotune.playtests.figures import SampledFigure, Summary, Topic
from autotune.playtests.likelihood.predictions import PLAY_GOES_ON, Prediction
from autotune.playtests.likelihood.weighing import ImpossibleRow
from autotune.playtests.reading.headings import ENDING

_FEW_VALUES = 8  # a column with no more than these has the share of each tested
_ODD = 0.001  # the chance that a true game's sheet has any cell so unlikely, about
_LEAST_CHANCE = 1e-12  # so that a value which can't be has a logarithm
Scores = dict[Topic, Floats]  # what a cell adds to each figure, for each value that it may have


def _with_the_written(cell: Prediction) -> Prediction:
    """A sample may have missed it."""
    if cell.written in cell.values:
        return cell
    values = (*cell.values, cell.written)
    return cell._replace(values=values, chances=np.append(cell.chances, 0))  # type: ignore[arg-type]


def _by_column(predictions: Sequence[Prediction]) -> dict[str, list[Prediction]]:
    columns = defaultdict(list)
    for cell in predictions:
        columns[cell.column].append(_with_the_written(cell))
    return columns


def _of_endings(cells: Sequence[Prediction]) -> Iterator[tuple[Prediction, Scores]]:
    """Whether the game ended; and if it did, how."""
    names = sorted({str(value) for cell in cells for value in cell.values} - {PLAY_GOES_ON})
    names = names[:1] if len(names) == 2 else names  # one share says as much as both
    for cell in cells:
        values = np.array(cell.values)
        ends = values != PLAY_GOES_ON
        yield cell, {Topic(Summary.ENDS, ENDING): ends * 1.0}
        if cell.written != PLAY_GOES_ON and (ending := cell.chances * ends).any():
            shares = {Topic(Summary.SHARE, ENDING, name): (values == name) * 1.0 for name in names}
            yield cell._replace(chances=ending / ending.sum()), shares


def _of_a_counter(
    cells: Sequence[Prediction], labels: Sequence[str], is_exact: bool
) -> Iterator[tuple[Prediction, Scores]]:
    """`labels` name its values, unless they are numbers."""
    column = cells[0].column
    known = sorted({float(value) for cell in cells for value in cell.values})
    names = dict(enumerate(labels))
    named = {value: names.get(int(value), figure(value)) for value in known}
    if len(known) > _FEW_VALUES and not labels:
        named = {}
    for before, cell in zip([None, *cells], cells, strict=False):
        values = np.array(cell.values, float)
        scores = {}
        if not labels:
            scores[Topic(Summary.MEAN, column)] = values
            scores[Topic(Summary.SPREAD, column)] = np.abs(values - values @ cell.chances)
        for value, name in named.items():
            scores[Topic(Summary.SHARE, column, name)] = (values == value) * 1.0
        if before and before.log == cell.log:
            scores[Topic(Summary.REPEATS, column)] = (values == before.written) * 1.0
        if is_exact:  # a sample makes every rare value look more surprising than it is
            scores[Topic(Summary.SURPRISE, column)] = -np.log(cell.chances.clip(_LEAST_CHANCE))
        yield cell, scores


def unmatched_turns(predictions: Sequence[Prediction]) -> Iterator[ImpossibleRow]:
    """Rows with a value that the game hardly ever gives there."""
    for cell in map(_with_the_written, predictions):
        if cell.chances[cell.values.index(cell.written)] < _ODD / len(predictions):
            yield ImpossibleRow(cell.row, (cell.column,), cell.log)


def log_figures(
    predictions: Sequence[Prediction],
    labels: dict[str, Sequence[str]],
    is_exact: bool,
    replicas: int,
    seed: int,
) -> list[SampledFigure]:
    """`labels` are by column, for the counters that hold them."""
    dice = np.random.default_rng(seed)
    sums: dict[Topic, Floats] = defaultdict(lambda: np.zeros(1 + replicas))  # the real sheet first
    counts: dict[Topic, int] = defaultdict(int)
    for column, cells in _by_column(predictions).items():
        if column == ENDING and isinstance(cells[0].written, str):
            scored = _of_endings(cells)
        else:
            scored = _of_a_counter(cells, labels.get(column, ()), is_exact)
        for cell, scores in scored:
            drawn = dice.choice(len(cell.values), 1 + replicas, p=cell.chances)
            drawn[0] = cell.values.index(cell.written)
            for topic, score in scores.items():
                sums[topic] += score[drawn]
                counts[topic] += 1
    return [
        SampledFigure(topic, sums[topic][0] / count, sums[topic][1:] / count, count)
        for topic, count in counts.items()
    ]
