"""Two games side by side."""

import math
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pandas as pd

from autotune.core.files import Document, Value
from autotune.core.section import shown
from autotune.formats import paths
from autotune.formats.table_sheets.linking import without_links
from autotune.games.game import Game
from autotune.metrics.analysis import Analysis, analyze
from autotune.metrics.usual import is_listing
from autotune.report.forms import form_of


def _leaves(value: Value, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and shown(value).endswith("..."):
        yield from _leaves(dict(enumerate(value, 1)), path)
    elif path == "rules.turn":  # by its lines, wherever they stand
        yield from (
            (f"{path}: {line.strip()}", "has it") for line in value.splitlines() if line.strip()
        )
        yield f"{path}, all of it", f"{zlib.crc32(value.strip().encode()):08x}"
    elif path == "rules.words":  # too long for a table. The code tells two texts apart
        words = value.split()
        yield path, f"{len(words):,} words ({zlib.crc32(' '.join(words).encode()):08x})"
    else:
        yield path, value if isinstance(value, str) else shown(value)


def _settings(game: Game) -> dict[str, str]:
    """Every value by its path, as [vary] writes paths. Tables are compared by their rows' names."""
    if not game.document:  # a matrix, which has only its arrows
        return {
            f"{node['node']} to {arrow['to']}": arrow["fraction"]
            for node in form_of(game).data(game)["nodes"]
            for arrow in node["arrows"]
        }
    document = paths.editable(without_links(game.document))
    document.pop("tables", None)
    paths.one_table_a_square(document)
    for table, keys in (("portal", ["from"]), ("square", ["at"]), ("edge", ["from", "to"])):
        named: Document = {}
        for entry in document.pop(table, []):
            name = stem = ".".join(str(entry.pop(key)) for key in keys)
            while name in named:
                name = f"{stem}.{sum(other.split('.')[0] == stem for other in named) + 1}"
            named[name] = entry
        document[table] = named
    return dict(_leaves(document, ""))


class Compared(NamedTuple):
    settings: pd.DataFrame  # that differ
    figures: pd.DataFrame
    notes: list[str]
    warnings: list[str]  # of strong play. They are among the notes, but come before any figure


def _luck(analyses: Iterable[Analysis], name: str) -> float | None:
    """By which the two figures may differ at 95%, if they are alike."""
    intervals = [one.intervals[name] for one in analyses if name in one.intervals]
    return math.hypot(*((high - low) / 2 for low, high in intervals)) if intervals else None


def compare(first: Game, second: Game, metrics: list[str] | None) -> Compared:
    a = _settings(first)
    b = _settings(second)
    rows = [
        (path, a.get(path, ""), b.get(path, "")) for path in a | b if a.get(path) != b.get(path)
    ]
    if sum(row[0].startswith("rules.turn") for row in rows) > 1:  # the lines tell the difference
        rows = [row for row in rows if not row[0].endswith("all of it")]
    analyses = {"A": analyze(first, metrics), "B": analyze(second, metrics)}
    figures = pd.DataFrame(
        {key: pd.Series(one.metrics, dtype=float) for key, one in analyses.items()}
    )
    names = analyses["A"].metrics | analyses["B"].metrics
    figures = figures.loc[[name for name in names if metrics or not is_listing(name, first)]]
    figures["B - A"] = figures["B"] - figures["A"]
    strengths = {key: one.strong_play for key, one in analyses.items() if one.strong_play}
    if strengths:
        figures["give or take"] = [_luck(analyses.values(), name) for name in figures.index]
    warnings = [f"{key}: {words}" for key, one in strengths.items() for words in one.warnings]
    notes = [f"{key}: {note}" for key, one in analyses.items() for note in one.notes]
    settings = pd.DataFrame(rows, columns=["setting", "A", "B"])
    if strengths:
        notes.append('"Give or take" allows for the luck of the games, but not of the learning.')
    return Compared(settings, figures.rename_axis("metric").reset_index(), notes, warnings)
