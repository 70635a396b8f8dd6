"""The page that sets a playtest sheet beside its game, in plots."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from autotune.core.words import capital
from autotune.games.game import Game
from autotune.playtests.figures import ROLE
from autotune.playtests.game_figures import frame_of_games, frame_of_replicas
from autotune.playtests.likelihood.replicas import replicas
from autotune.playtests.reading.headings import ENDING, FINISHED, SQUARE, WINNER
from autotune.playtests.review import Review
from autotune.playtests.sheet import LENGTHS, PlaytestSheet
from autotune.report import plots
from autotune.report.page import render
from autotune.report.pictures.canvas import TRACK
from autotune.report.playtests.findings import findings_of, in_short, notes_of
from autotune.report.plots import Plot, Trace

_SHEET = "your sheet"
_PLAYED_ROWS = 40_000  # for each curve: enough to make it smooth
_MOST_BARS = 30
_TAIL = 0.002  # of a game's values at each end, which the outermost bars take in
_MOST_TURNS = 200  # of a counter's course
_FEWEST_ROWS = 3  # whose mean is a point of that
_TITLES = {
    WINNER: "Who wins",
    ROLE: "Which role wins",
    ENDING: "How games end",
    FINISHED: "Games that were finished",
}
# For each game's share of a name. None hides another that lies at the same height.
_MARKERS = [
    {"size": 11, "symbol": "circle"},
    {"size": 18, "symbol": "diamond-open", "line": {"width": 2}},
    {"size": 20, "symbol": "square-open", "line": {"width": 2}},
]
Cells = Mapping[str, "pd.Series[float]"]  # of one column, by whose they are: the sheet's first


def _of_logs(game: Game, sheets: Sequence[PlaytestSheet]) -> pd.DataFrame:
    """Indexed by the turn. A game's last row has its length, if it ended."""
    turns = [
        (at, one) for sheet in sheets for log in sheet.logs for at, one in enumerate(log.turns, 1)
    ]
    rows = [
        {"turns": at if one.ending else None, **one.counters, **one.labels, ENDING: one.ending}
        for at, one in turns
    ]
    frame = pd.DataFrame(rows, [at for at, _ in turns])
    if SQUARE in frame and game.places.labels and not game.places.is_track:
        frame[SQUARE] = frame[SQUARE].map(dict(enumerate(game.places.labels)))
    return frame


def _in_bars(cells: Cells) -> Cells:
    """Each value becomes the middle of its bar. The sheet's are all in view."""
    own, *others = cells.values()
    low = float(np.min([own.min(), *(one.quantile(_TAIL, "lower") for one in others)]))
    high = float(np.max([own.max(), *(one.quantile(1 - _TAIL, "higher") for one in others)]))
    is_whole = all((one % 1 == 0).all() for one in cells.values())
    width = np.ceil((high - low + 1) / _MOST_BARS) if is_whole else (high - low) / _MOST_BARS or 1
    middle = (width - is_whole) / 2
    return {
        name: (one.clip(low, high) - low) // width * width + low + middle
        for name, one in cells.items()
    }


def _shares(column: str, cells: Cells, noun: str) -> Plot:
    are_numbers = all(pd.api.types.is_numeric_dtype(one) for one in cells.values())
    cells = _in_bars(cells) if are_numbers else cells
    counts = {name: 100 * one.value_counts(normalize=True) for name, one in cells.items()}
    shares = pd.DataFrame(counts).fillna(0).sort_index()
    frames = {name: pd.DataFrame({"x": shares.index, "y": shares[name]}) for name in cells}
    traces: list[Trace] = [plots.bars(frames.pop(_SHEET), "x", "y") | {"name": _SHEET}]
    traces[0]["marker"] = {"color": TRACK}
    for style, (name, frame) in enumerate(frames.items()):
        mode = "lines+markers" if are_numbers else "markers"
        traces.append(plots.line(frame, "x", "y", style, name, mode))
        traces[-1]["marker"] |= {"size": 5} if are_numbers else _MARKERS[style]
    title = f"The length of a game, in {column}" if column in LENGTHS else column
    drawn = plots.plot(_TITLES.get(column, title), traces, column, f"% of {noun}")
    drawn.figure["layout"]["yaxis"]["rangemode"] = "tozero"
    return drawn


def _course(column: str, cells: Cells) -> Plot:
    counts = cells[_SHEET].index.value_counts()
    turns = counts.index[counts >= min(_FEWEST_ROWS, counts.max())].sort_values()[:_MOST_TURNS]
    traces = []
    for style, (name, one) in enumerate(cells.items(), -1):
        frame = pd.DataFrame({"x": turns, "y": one.groupby(level=0).mean().reindex(turns)})
        is_own = name == _SHEET
        traces.append(plots.line(frame, "x", "y", style, name, "markers" if is_own else "lines"))
    return plots.plot(f"{column}, on average after each turn", traces, "turn", column)


def _frames(review: Review, games: Mapping[str, Game]) -> dict[str, pd.DataFrame]:
    """The rows of the sheet, and then those of sheets that each of the `games` plays."""
    sheet = review.sheet
    own = _of_logs(review.game, [sheet]) if sheet.logs else frame_of_games(review.game, sheet)
    count = max(_PLAYED_ROWS // len(own), 1)

    def played(game: Game) -> pd.DataFrame:
        if sheet.logs:
            return _of_logs(review.game, replicas(game, sheet, count))
        return frame_of_replicas(game, sheet, count)

    return {_SHEET: own} | {name: played(game) for name, game in games.items()}


def _plots(review: Review, games: Mapping[str, Game]) -> Iterator[Plot]:
    """`games` are by their names in the legend."""
    sheet = review.sheet
    frames = _frames(review, games)
    # A game that was broken off has no length and no totals yet, on the sheet or in the game.
    is_mixed = len({one.is_finished for one in sheet.games}) > 1
    for column in map(str, frames[_SHEET]):
        shown = frames
        noun = "games"
        if is_mixed and column not in _TITLES:
            shown = {name: frame[frame[FINISHED] == "yes"] for name, frame in frames.items()}
            noun = "finished games"
        cells = {name: frame[column].dropna() for name, frame in shown.items() if column in frame}
        cells = {name: one for name, one in cells.items() if len(one)}
        if _SHEET not in cells or len(cells) < 2 or pd.concat(cells).nunique() < 2:
            continue
        is_of_turns = bool(sheet.logs) and column not in ("turns", ENDING)
        yield _shares(column, cells, "turns" if is_of_turns else noun)
        if is_of_turns and pd.api.types.is_numeric_dtype(cells[_SHEET]):
            yield _course(column, cells)


def review_page(review: Review) -> str:
    games = {"the game": review.game}
    if review.own.fit:
        games["fitted"] = review.own.game
    if review.kept is not review.own:
        games[review.kept.title] = review.kept.game
    return render(
        "playtests.html",
        title=f"{capital(review.game.name)}: the playtests",
        file=review.sheet.file,
        agrees=review.verdict.agrees,
        in_short=in_short(review),
        plots=list(_plots(review, games)),
        findings=findings_of(review),
        notes=notes_of(review),
    )
