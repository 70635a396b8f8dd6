"""Printing. A user's text is never read as markup, and its control characters are spelled out."""

import json
import math
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from autotune.core.words import figure, printable

if TYPE_CHECKING:
    import pandas as pd

    from autotune.metrics.analysis import Analysis
    from autotune.metrics.goals import GoalResult, Verdict


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def warn(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def say_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False, default=str))


def say_analysis_json(analysis: "Analysis", verdict: "Verdict | None") -> None:
    result = {key: part for key, part in asdict(analysis).items() if part or key == "notes"}
    say_json(result | (asdict(verdict) if verdict else {}))


def say_notes(notes: Sequence[str]) -> None:
    if notes:
        say("", *notes)


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return " ".join(printable(value).splitlines())
    return figure(None if value is None or math.isnan(value) else value)


def say_table(head: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> None:
    """Lines are never folded or cut, so that every digit can be read and piped."""
    from rich.cells import cell_len

    cells = [[_cell(value) for value in row] for row in [head, *rows]]
    widths = [min(max(map(cell_len, column)), 60) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        padded = (
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        )
        print("  ".join(padded).rstrip())


def say_frame(frame: "pd.DataFrame", as_csv: bool = False) -> None:
    if as_csv:
        from autotune.report.tables import to_csv

        print(to_csv(frame), end="")
    else:
        frame = frame.reset_index(allow_duplicates=True) if frame.index.name else frame
        say_table(list(frame.columns), frame.itertuples(index=False))


def with_interval(value: float | None, interval: Sequence[float] | None) -> str:
    return figure(value) + (
        f" (95%: {figure(interval[0])} to {figure(interval[1])})" if interval else ""
    )


def say_goals(goals: Sequence["GoalResult"]) -> None:
    def met(goal: "GoalResult") -> str:
        if goal.holds:
            return "yes"
        if goal.gap:
            return f"NO, {figure(abs(goal.gap))} too {'high' if goal.gap > 0 else 'low'}"
        return "NO, not shown" if goal.doubt else "NO"

    rows = [(g.name, g.wanted, with_interval(g.value, g.interval), met(g)) for g in goals]
    say_table(["goal", "wanted", "got", "met"], rows)


def command(*words: object) -> str:
    """As the user would have to type it: after `make run`, the program is not on the PATH."""
    by_path = Path(sys.argv[0]).stem == "autotune" and not shutil.which("autotune")
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return "  " + join([sys.argv[0] if by_path else "autotune", *map(str, words)])


def say_warnings(warnings: list[str], notes: list[str]) -> list[str]:
    """They come before any figure. Gives the other notes."""
    for warning in warnings:
        say(warning, "")
    return [note for note in notes if note not in warnings]
