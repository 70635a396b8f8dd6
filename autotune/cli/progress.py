"""The progress bar of a run, on standard error."""

import math
from collections.abc import Iterable
from contextlib import ExitStack

from rich import progress as rich_progress
from rich.console import Console
from rich.markup import escape

from autotune.core.activity import listening
from autotune.core.words import printable
from autotune.tuning import Event, Finished, Started, Tried


def follow(events: Iterable[Event]) -> Finished:
    """The bar fills with the boards found or the time used, whichever is further on."""
    columns = rich_progress.BarColumn(), rich_progress.TimeElapsedColumn(), "{task.description}"
    bar = rich_progress.Progress(*columns, console=Console(stderr=True), redirect_stdout=False)

    words = "searching"

    def show(activity: str) -> None:
        [own] = bar.tasks
        done = max(own.completed, min((own.elapsed or 0) / settings.seconds, 1))
        bar.update(task, completed=done, description=escape(printable(activity)))

    with ExitStack() as held:
        for event in events:
            match event:
                case Started(settings, counts_boards, is_slow):
                    held.enter_context(bar)
                    task = bar.add_task(words, total=1)
                    if is_slow:
                        held.enter_context(listening(show))
                case Tried(_, now):
                    score = f"{now.best_score:.4g}" if math.isfinite(now.best_score) else "none"
                    words = f"trial {now.trials}, {now.boards} found, best score {score}"
                    found = now.boards / settings.boards * counts_boards
                    done = min(max(now.seconds / settings.seconds, found), 1)
                    bar.update(task, completed=done, description=words)
                case Finished():
                    bar.update(task, description=words)
                    finished = event
    return finished
