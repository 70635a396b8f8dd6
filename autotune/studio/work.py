"""The slow work on a desk's draft. A newer question stops the work on an older one."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from autotune.core.clock import Clock, running, watching
from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.studio.draft import Draft
from autotune.studio.faults import fault
from autotune.studio.files.desk import Desk
from autotune.studio.tutor import Tutor

_AT_ONCE = 0.1  # seconds, for figures that come with the picture
_LONGEST = 300  # seconds, for any work


class Clocks:
    """One for each kind of work."""

    def __init__(self) -> None:
        self._latest: dict[str, Clock] = {}

    @contextmanager
    def working(self, kind: str, seconds: float = _LONGEST) -> Iterator[Clock]:
        with running(seconds) as clock, watching(clock):
            older = self._latest.get(kind)
            self._latest[kind] = clock
            if older:
                older.stop(at_once=True)
            yield clock

    def stop(self, *kinds: str) -> None:
        """By default, all."""
        for kind, clock in list(self._latest.items()):
            if kind in kinds or not kinds:
                clock.stop(at_once=True)


class Figuring:
    def __init__(self, desk: Desk, clocks: Clocks, tutor: Tutor) -> None:
        self._desk = desk
        self._tutor = tutor
        self._clocks = clocks
        self._was_quick = False
        self._known: dict[tuple[Draft, Draft], Document] = {}  # the last, by draft and saved
        self._solving = threading.Lock()

    def of(self, draft: Draft, saved: Draft, clock: Clock) -> Document:
        """They are kept, unless the clock may have cut them short."""
        from autotune.studio import figures

        found = self._known.get((draft, saved)) or figures.figures(draft, saved)
        if not clock.stopped():
            self._known = {(draft, saved): found}
        return found

    def of_the_desk(self, seconds: float = _LONGEST) -> Document:
        """Requests take turns: one that was sent first can come last. Only an edit stops them."""
        with self._solving, self._clocks.working("figures", seconds) as clock:
            with self._desk.lock:
                draft = self._desk.draft
                saved = self._desk.saved
                answer = Document(revision=self._desk.revision)
            try:
                with self._tutor.teaching():
                    answer |= self.of(draft, saved, clock)
            except InputError as error:
                answer |= {"fault": fault(error, draft)}
            if clock.stopped() and self._tutor.is_busy:
                answer["is_learning"] = True  # so they are to be asked for again
            self._was_quick = not clock.stopped() and clock.elapsed < _AT_ONCE
        return answer

    def at_once(self) -> Document | None:
        """If they are likely to be quick, and are. That saves the page asking for them."""
        is_known = (self._desk.draft, self._desk.saved) in self._known
        if self._solving.locked() or not (self._was_quick or is_known):
            return None
        found = self.of_the_desk(_AT_ONCE)
        return found if self._was_quick else None
