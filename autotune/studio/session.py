"""What the page can ask of one open desk. A newer question stops the work on an older one."""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, NamedTuple

from autotune.core.clock import Clock, OutOfTime, running, watching
from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.formats.load import read_game
from autotune.studio import pieces, values
from autotune.studio.desk import Desk
from autotune.studio.draft import GAME, GOAL, Draft, about
from autotune.studio.view import fault, picture_of, view

if TYPE_CHECKING:
    from autotune.report.by_hand import Hand, Moment
    from autotune.studio.searches import Search

# In seconds: for figures that come with the picture, for shades and metrics, and for all else.
_AT_ONCE, _FOR_A_LIST, _LONGEST = 0.1, 3, 300


def _edited(draft: Draft, edit: Document) -> tuple[Draft, pieces.Piece | None]:
    """Also gives the piece that was changed or added."""
    match edit:
        case {"do": "text", "which": which, "text": str(text)} if which in (GAME, GOAL):
            return draft._replace(**{f"{which}_text": text}), None
        case {"do": "value", "path": str(path), "value": value}:
            return values.with_value(draft, path, value, edit.get("part")), None
        case {"do": "entry", "table": str(table), "name": str(name), "value": value}:
            return values.with_entry(draft, table, name, value), None
        case {"do": "pin value", "path": str(path), "on": bool(on)}:
            return pieces.with_pin(draft, path, on), None
    editor = pieces.Editor(draft)
    match edit:
        case {"do": "add", "species": str(species)}:
            editor.add(species)
        case {"do": "change", "name": str(name), "to": to, "values": dict(own)}:
            editor.change(editor.find(name, to), own)
        case {"do": "remove", "name": str(name), "to": to}:
            editor.remove(editor.find(name, to))
        case {"do": "pin", "name": str(name), "to": to, "on": bool(on)}:
            editor.pin(editor.find(name, to), on)
        case {"do": "unpin all"}:
            for piece in pieces.pieces_in(editor.game):
                editor.pin(piece, False)
        case _:
            raise InputError("", "", "this edit is unknown.", "Load the page again.")
    return editor.done(), editor.piece


class _Foreseen(NamedTuple):
    """An edit that is worked out while its piece is still held."""

    before: Draft
    edit: Document
    after: Draft
    piece: pieces.Piece | None


class Session:
    def __init__(self, desk: Desk, run_code: bool) -> None:
        self.desk, self._run_code = desk, run_code
        self.search: Search | None = None  # whose gallery is shown
        self._retune: Search | None = None
        self._is_quick = False
        self._foreseen: _Foreseen | None = None
        self._known: dict[tuple[Draft, Draft], Document] = {}  # by draft and saved
        self._clocks: dict[str, Clock] = {}
        self._hand: tuple[Hand, Moment] | None = None
        self._searching, self._playing = threading.Lock(), threading.Lock()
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

    def _after(self, edit: Document) -> _Foreseen:
        if not self._foreseen or self._foreseen[:2] != (self.desk.draft, edit):
            self._foreseen = _Foreseen(self.desk.draft, edit, *_edited(self.desk.draft, edit))
        return self._foreseen

    # Each public method from here on answers the request that has its name.

    def view(self) -> Document:
        return view(self.desk)

    def edit(self, edit: Document, group: str = "") -> Document:
        if shading := self._clocks.get("shades"):
            shading.stop(at_once=True)
        with self.desk.lock, about(GAME):
            *_, draft, piece = self._after(edit)
            self._change(lambda: self.desk.change(draft, group))
        return self._with_figures(view(self.desk)) | {
            "touched": piece and {"name": piece.name, "to": piece.entry.get("to")}
        }

    def foresee(self, edit: Document) -> Document:
        """The figures that an edit would give. It changes nothing, and makes that edit quick."""
        with self._working("foresight", _FOR_A_LIST) as clock, about(GAME):
            with self.desk.lock:
                draft, saved, revision = (
                    self._after(edit).after,
                    self.desk.saved,
                    self.desk.revision,
                )
            picture_of(draft.game)
            found = self._solved(draft, saved, clock)
            if clock.stopped():  # so they may be cut short
                return {"figures": None}
        return {"figures": found | {"revision": revision}}

    def step(self, back: bool) -> Document:
        return self._changing(lambda: self.desk.step(back))

    def save(self, overwrite: bool = False) -> Document:
        return self._changing(lambda: self.desk.save(overwrite))

    def take_from_disk(self) -> Document:
        return self._changing(self.desk.take_from_disk)

    def watch(self) -> Document:
        return {"revision": self.desk.revision, "outside": self.desk.changed_outside()}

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
        from autotune.studio import searches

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
            if best and best.met:
                tuned = searches.with_trial(draft, best)
                is_same = tuned.game_text == draft.game_text
                shown = self._changing(lambda: self.desk.change(draft if is_same else tuned))
                return {"outcome": "same" if is_same else "tuned", "view": shown}
        if not self.search or self.search.is_over:
            self.search = search
        return {"outcome": "missed", "notes": search.state()["notes"]}

    def start_search(self) -> Document:
        from autotune.studio import searches

        with self._searching:
            with self._working("reading"):
                search = searches.long_search(self.desk, self._run_code)
            self.end_search()
            self.search = search
            search.start()
        return self.search_state()

    def end_search(self) -> None:
        """And wait until its study is saved."""
        if self.search and not self.search.is_over:
            self.search.tuning.cancel()
            self.search.thread.join()

    def stop_search(self) -> Document:
        for search in filter(None, (self.search, self._retune)):
            search.tuning.cancel()
        return self.search_state()

    def search_state(self) -> Document:
        return {"search": self.search and self.search.state()}

    def choose(self, number: int) -> Document:
        from autotune.studio import searches

        if not (search := self.search) or not 0 <= number < len(search.trials):
            raise InputError("", "", "that board is no longer there.", "Search again.")
        tuned = searches.with_trial(search.draft, search.trials[number])
        return self._changing(lambda: self.desk.change(tuned))

    def play(self, option: int | None = None, anew: bool = False) -> Document:
        from autotune.report.by_hand import by_hand

        with self._playing, self._working("play"), about(GAME):
            held, self._hand = self._hand, None
            if anew or not held or not held[1].seat:
                # A game of its own, since looking a position up moves a game's machine.
                hand = by_hand(read_game(self.desk.draft.game.document, ""), secrets.randbits(32))
                self._hand = hand, next(hand)
            elif held[1].options and option not in range(len(held[1].options)):
                self._hand = held
            else:
                self._hand = held[0], held[0].send(option or 0)
            return asdict(self._hand[1])


REQUESTS = (
    *("view", "edit", "step", "save", "take_from_disk", "watch", "figures", "metrics", "shades"),
    *("foresee", "retune", "start_search", "stop_search", "search_state", "choose", "play"),
)
