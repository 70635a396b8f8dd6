"""What the page can ask of one open desk. A newer question stops the work on an older one."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from autotune.core.clock import Clock, OutOfTime, running, watching
from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.studio.draft import GAME, GOAL, Draft, about
from autotune.studio.edits.requests import Edited, edited
from autotune.studio.faults import fault
from autotune.studio.files.beginnings import copy_of_draft
from autotune.studio.files.desk import Desk
from autotune.studio.playing import Table
from autotune.studio.tabs import Tabs
from autotune.studio.view import picture_of, view

if TYPE_CHECKING:
    from autotune.studio.searches import Search

# In seconds: for figures that come with the picture, for shades and metrics, and for all else.
_AT_ONCE, _FOR_A_LIST, _LONGEST = 0.1, 3, 300


class _Foreseen(NamedTuple):
    """An edit that is worked out while its piece is still held."""

    before: Draft
    edit: Document
    after: Edited


@contextmanager
def _as_a_form_would_say() -> Iterator[None]:
    """A refused edit is never in the text, so its key would only puzzle."""
    try:
        yield
    except InputError as error:
        if error.file not in ("", GAME, GOAL):
            raise
        raise InputError("", "", error.problem, error.fix) from None


class Session:
    def __init__(self, desk: Desk, run_code: bool) -> None:
        self.desk = desk
        self.tabs = Tabs()
        self.search: Search | None = None  # whose gallery is shown
        self._run_code = run_code
        self._retune: Search | None = None  # that is running
        self._missed: Search | None = None  # the last re-tune, if it found nothing
        self._is_quick = False
        self._foreseen: _Foreseen | None = None
        self._known: dict[tuple[Draft, Draft], Document] = {}  # by draft and saved
        self._clocks: dict[str, Clock] = {}
        self._table = Table()
        self._searching = threading.Lock()
        self._playing = threading.Lock()
        self._solving = threading.Lock()

    @contextmanager
    def _working(self, kind: str, seconds: float = _LONGEST) -> Iterator[Clock]:
        with running(seconds) as clock, watching(clock):
            older, self._clocks[kind] = self._clocks.get(kind), clock
            if older:
                older.stop(at_once=True)
            yield clock

    def stop_work(self) -> None:
        """On the draft as it was. A long search goes on."""
        for clock in list(self._clocks.values()):
            clock.stop(at_once=True)
        if self._retune:
            self._retune.tuning.cancel()

    def _change(self, change: Callable[[], object]) -> None:
        with self.desk.lock:
            before = self.desk.revision
            change()
            if self.desk.revision != before:
                self.stop_work()

    def _changing(self, change: Callable[[], object]) -> Document:
        self._change(change)
        return self._with_figures(view(self.desk))

    def _with_figures(self, shown: Document) -> Document:
        """Where they have been quick, they come at once, which saves asking for them."""
        is_known = (self.desk.draft, self.desk.saved) in self._known
        is_soon = (self._is_quick or is_known) and not self._solving.locked()
        if is_soon and shown["game"] and shown["goal"]:
            found = self._figures(_AT_ONCE)
            shown["figures"] = found if self._is_quick else None
        return shown

    def _solved(self, draft: Draft, saved: Draft, clock: Clock) -> Document:
        """Its figures. The last are kept, unless the clock may have cut them short."""
        from autotune.studio import figures

        found = self._known.get((draft, saved)) or figures.figures(draft, saved)
        if not clock.stopped():
            self._known = {(draft, saved): found}
        return found

    def _figures(self, seconds: float) -> Document:
        """Requests take turns: one that was sent first can come last. Only an edit stops them."""
        with self._solving, self._working("figures", seconds) as clock:
            with self.desk.lock:
                draft, saved = self.desk.draft, self.desk.saved
                answer = Document(revision=self.desk.revision)
            try:
                answer |= self._solved(draft, saved, clock)
            except InputError as error:
                answer |= {"fault": fault(error, draft)}
            self._is_quick = not clock.stopped() and clock.elapsed < _AT_ONCE
        return answer

    def _after(self, draft: Draft, edit: Document) -> Edited:
        if not self._foreseen or self._foreseen[:2] != (draft, edit):
            with _as_a_form_would_say():
                self._foreseen = _Foreseen(draft, edit, edited(draft, edit))
        return self._foreseen.after

    def end_search(self) -> None:
        """And wait until its study is saved."""
        if self.search and not self.search.is_over:
            self.search.tuning.cancel()
            self.search.thread.join()

    # Each public method from here on answers the request that has its name.

    def view(self) -> Document:
        return view(self.desk)

    def edit(self, edit: Document, group: str = "") -> Document:
        """Of the edits of one `group` in a row, such as a slide of a slider, the last counts."""
        if shading := self._clocks.get("shades"):
            shading.stop(at_once=True)
        with self.desk.lock:
            draft, piece = self._after(self.desk.draft_before(group), edit)
            self._change(lambda: self.desk.change(draft, group))
        touched = piece and {"name": piece.name, "to": piece.entry.get("to")}
        return self._with_figures(view(self.desk)) | {"touched": touched}

    def foresee(self, edit: Document) -> Document:
        """The figures that an edit would give. It changes nothing, and makes that edit quick."""
        with self._working("foresight", _FOR_A_LIST) as clock, about(GAME):
            with self.desk.lock:
                draft = self._after(self.desk.draft, edit).draft
                saved, revision = self.desk.saved, self.desk.revision
            picture_of(draft.game)
            found = self._solved(draft, saved, clock)
            if clock.stopped():  # so they may be cut short
                return {"figures": None}
        return {"figures": found | {"revision": revision}}

    def step(self, back: bool) -> Document:
        return self._changing(lambda: self.desk.step(back))

    def save(self, overwrite: bool = False) -> Document:
        return self._changing(lambda: self.desk.save(overwrite))

    def save_as(self, name: str) -> Document:
        """The work moves to the copy, and this desk goes back to its files."""
        with self.desk.lock:
            if not self.desk.game_file:
                raise InputError("", "", "a model can't be saved as another.", "Copy its files.")
            file = copy_of_draft(self.desk.draft, self.desk.goal_file, name)
            self._change(lambda: self.desk.change(self.desk.saved))
        return {"file": file.as_posix()}

    def take_from_disk(self) -> Document:
        return self._changing(self.desk.take_from_disk)

    def watch(self) -> Document:
        return {
            "revision": self.desk.revision,
            "outside": self.desk.changed_outside(),
            "has_own_work": self.desk.has_own_work,
        }

    def figures(self) -> Document:
        return self._figures(_LONGEST)

    def metrics(self) -> Document:
        from autotune.studio import figures

        with self._working("metrics", _FOR_A_LIST):
            return {"metrics": figures.metric_list(self.desk.draft)}

    def shades(self, name: str, to: int | None, end: str) -> Document:
        from autotune.studio import figures

        with self._working("shades", _FOR_A_LIST):
            return {"shades": list(figures.shades(self.desk.draft, self.desk.saved, name, to, end))}

    def retune(self) -> Document:
        from autotune.studio import gallery, searches

        with self.desk.lock:
            draft, revision = self.desk.draft, self.desk.revision
        try:
            with self._working("reading"):
                search = searches.quick_search(draft)
        except OutOfTime:
            return {"outcome": "dropped"}
        older, self._retune = self._retune, search
        if older:
            older.tuning.cancel()
        if self.desk.revision == revision:
            searches.run_quickly(search)
        best = search.best
        with self.desk.lock:
            if search.tuning.cancelled or self.desk.revision != revision:
                return {"outcome": "dropped"}
            if not best or not best.met:
                self._missed = search
                advice = gallery.state(search, draft)
                return {"outcome": "missed", "notes": advice["notes"], "advice": advice}
            self._missed = None
            tuned = search.result(best).applied_to(draft)
            self._change(lambda: self.desk.change(tuned))
        outcome = "same" if tuned == draft else "tuned"
        return {"outcome": outcome, "view": self._with_figures(view(self.desk))}

    def start_search(self) -> Document:
        from autotune.studio import searches

        with self._searching:
            with self._working("reading"):
                search = searches.long_search(self.desk, self._run_code)
            self.end_search()
            self.search = search
            search.start()
        return self.search_state()

    def stop_search(self) -> Document:
        for search in filter(None, (self.search, self._retune)):
            search.tuning.cancel()
        return self.search_state()

    def search_state(self) -> Document:
        """Of the long search; and the advice of a re-tune that found nothing."""
        if not self.search and not self._missed:
            return {"search": None, "advice": None}
        from autotune.studio import gallery

        each = {"search": self.search, "advice": self._missed}
        return {name: one and gallery.state(one, self.desk.draft) for name, one in each.items()}

    def dismiss_advice(self) -> Document:
        self._missed = None
        return self.search_state()

    def choose(self, number: int, search: int | None = None) -> Document:
        """The trial with this `number`, of the search that its card names."""
        kept = (one for one in (self.search, self._missed) if one and search in (None, one.number))
        own = next(kept, None)
        if not own or not own.draft.game_text or not 0 <= number < len(own.trials):
            raise InputError("", "", "that result is no longer there.", "Search again.")
        result = own.result(own.trials[number])
        shown = self._changing(lambda: self.desk.change(result.applied_to(self.desk.draft)))
        return shown | {"is_whole": result.is_in(self.desk.draft)}

    def play(self, option: int | None = None, anew: bool = False, look: bool = False) -> Document:
        """With `look`, the game in play as it stands, and all of its log."""
        with self._playing, self._working("play"), about(GAME):
            if look:
                return self._table.look(self.desk.draft)
            return self._table.move(self.desk.draft, option, anew)


CHANGES = ("edit", "step", "save", "save_as", "take_from_disk", "retune", "choose")
REQUESTS = (
    *CHANGES,
    *("view", "watch", "figures", "metrics", "shades", "foresee", "play"),
    *("start_search", "stop_search", "search_state", "dismiss_advice"),
)
