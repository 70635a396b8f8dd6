"""The command that sets two games side by side."""

from pathlib import Path
from typing import Annotated

from typer import Argument

import autotune
from autotune.cli.arguments import Metrics
from autotune.cli.terminal import (
    say,
    say_frame,
    say_notes,
    say_warnings,
)
from autotune.cli.waiting import showing_activity


def compare(
    first: Annotated[Path, Argument(metavar="A")],
    second: Annotated[Path, Argument(metavar="B")],
    metric: Metrics = None,
) -> None:
    """Set two games side by side."""
    from autotune.formats.changes import table_changes
    from autotune.report.compare import compare

    with showing_activity():
        a = autotune.load_game(first)
        b = autotune.load_game(second)
        settings, figures, notes, warnings = compare(a, b, metric)
    notes = say_warnings(warnings, notes)
    say(f"A: {first}", f"B: {second}")
    if changes := table_changes(a.document, b.document):
        say("", *changes)
    if len(settings):
        say("")
        say_frame(settings)
    elif not changes:
        say("", "The two files say the same.")
    say("")
    say_frame(figures)
    say_notes(notes)
