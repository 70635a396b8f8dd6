"""The searches of one desk: a long one, and re-tunes. The search itself is imported late."""

import threading
from typing import TYPE_CHECKING

from autotune.core.clock import OutOfTime
from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.studio.files.desk import Desk
from autotune.studio.work import Clocks

if TYPE_CHECKING:
    from autotune.studio.edits.trials import TrialChange
    from autotune.studio.searches import Search


class Searching:
    def __init__(self, desk: Desk, clocks: Clocks, run_code: bool) -> None:
        self.long: Search | None = None  # whose gallery is shown
        self.missed: Search | None = None  # the last re-tune, if it found nothing
        self._latest_retune: Search | None = None
        self._desk = desk
        self._clocks = clocks
        self._run_code = run_code
        self._starting = threading.Lock()

    def retune(self, revision: int) -> "Search | None":
        """Runs one to its end. None if the desk has moved on from this revision."""
        from autotune.studio import searches

        try:
            with self._clocks.working("reading"):
                search = searches.quick_search(self._desk.draft)
        except OutOfTime:
            return None
        older = self._latest_retune
        self._latest_retune = search
        if older:
            older.tuning.cancel()
        if self._desk.revision != revision:
            return None
        searches.run_quickly(search)
        return None if search.tuning.cancelled else search

    def stop_retune(self) -> None:
        if self._latest_retune:
            self._latest_retune.tuning.cancel()

    def start_long(self) -> None:
        from autotune.studio import searches

        with self._starting:
            with self._clocks.working("reading"):
                search = searches.long_search(self._desk, self._run_code)
            self.end_long()
            self.long = search
            search.start()

    def stop_long(self) -> None:
        if self.long:
            self.long.tuning.cancel()

    def end_long(self) -> None:
        """And wait until its study is saved."""
        if self.long and not self.long.is_over:
            self.stop_long()
            self.long.thread.join()

    def shown(self, search: "Search | None") -> Document | None:
        if not search:
            return None
        from autotune.studio import gallery

        return gallery.state(search, self._desk.draft)

    def change_of(self, trial: int, search: int | None) -> "TrialChange":
        """Both go by their numbers. With no search named, it is the long one if there is one."""
        for own in filter(None, (self.long, self.missed)):
            if (
                search in (None, own.number)
                and own.draft.game_text
                and 0 <= trial < len(own.trials)
            ):
                return own.change_of(own.trials[trial])
        raise InputError("", "", "that result is no longer there.", "Search again.")
