"""The progress bar of a run, on standard error."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich import progress as rich_progress
from rich.console import Console

from autotune.search.run import Progress

Watch = Callable[[Any], Callable[[Progress], None]]


@contextmanager
def progress_bar() -> Iterator[Watch]:
    """It fills with the boards found or the time used, whichever is further on."""
    columns = rich_progress.BarColumn(), rich_progress.TimeElapsedColumn(), "{task.description}"
    bar = rich_progress.Progress(*columns, console=Console(stderr=True), redirect_stdout=False)

    def watch(problem: Any) -> Callable[[Progress], None]:
        bar.start()
        task = bar.add_task("searching", total=1)

        def update(now: Progress) -> None:
            score = f"{now.best_score:.4g}" if math.isfinite(now.best_score) else "none"
            words = f"trial {now.trials}, {now.boards} found, best score {score}"
            done = max(
                now.seconds / problem.seconds, now.boards / problem.boards * now.counts_boards
            )
            bar.update(task, completed=min(done, 1), description=words)

        return update

    try:
        yield watch
    finally:
        if bar.tasks:
            bar.stop()
