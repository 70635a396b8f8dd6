"""A line on standard error that says what a slow command is doing. Only a terminal gets it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer

from autotune.core.activity import listening
from autotune.core.words import printable

_QUIET_SECONDS = 1.0  # most commands are done by then, and the line would only flicker


@contextmanager
def showing_activity() -> Iterator[None]:
    """The line is wiped at the end. Print results after that."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    line = Progress(
        SpinnerColumn("line"),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = line.add_task("getting ready", total=None)
    timer = Timer(_QUIET_SECONDS, line.start)
    timer.start()
    try:
        with listening(lambda words: line.update(task, description=printable(words))):
            yield
    finally:
        timer.cancel()
        timer.join()
        if line.live.is_started:
            line.stop()
