"""The progress bar of a run, on standard error."""

import math
from collections.abc import Iterable

from rich import progress as rich_progress
from rich.console import Console

from autotune.tuning import Event, Finished, Started, Tried


def follow(events: Iterable[Event]) -> Finished:
    """The bar fills with the boards found or the time used, whichever is further on."""
    columns = rich_progress.BarColumn(), rich_progress.TimeElapsedColumn(), "{task.description}"
    bar = rich_progress.Progress(*columns, console=Console(stderr=True), redirect_stdout=False)
    try:
        for event in events:
            match event:
                case Started(settings, counts_boards):
                    bar.start()
                    task = bar.add_task("searching", total=1)
                case Tried(_, now):
                    score = f"{now.best_score:.4g}" if math.isfinite(now.best_score) else "none"
                    words = f"trial {now.trials}, {now.boards} found, best score {score}"
                    found = now.boards / settings.boards * counts_boards
                    done = min(max(now.seconds / settings.seconds, found), 1)
                    bar.update(task, completed=done, description=words)
                case Finished():
                    finished = event
        return finished
    finally:
        if bar.tasks:
            bar.stop()
