"""What the page can ask of one open desk."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.formats.table_sheets.reading import SheetName
from autotune.studio.differences import differences
from autotune.studio.draft import GAME, GOAL, Draft, about
from autotune.studio.edits.requests import Edited, edited
from autotune.studio.files.beginnings import copy_of_draft
from autotune.studio.files.desk import Desk
from autotune.studio.files.uploads import unpacked
from autotune.studio.playing import GameInPlay
from autotune.studio.playtesting.kept import KeptGames
from autotune.studio.searching import Searching
from autotune.studio.tabs import Tabs
from autotune.studio.tutor import Tutor, without_learning
from autotune.studio.view import picture_of, view
from autotune.studio.work import Clocks, Figuring

if TYPE_CHECKING:
    from autotune.studio.playtesting.opened import OpenedSheet

_WHILE_WAITING = 3  # seconds, for shades and lists that a hand waits for

CHANGES = ("edit", "step", "save", "save_as", "take_from_disk", "merge_sheets", "retune", "choose")
REQUESTS = (
    *CHANGES,
    *("view", "watch", "figures", "row_figures", "metrics", "shades", "foresee"),
    *("play", "stop_play"),
    *("playtests", "open_playtests", "pick_worksheet", "close_playtests", "forget_games"),
    *("start_search", "stop_search", "search_state", "dismiss_advice"),
)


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
        self._clocks = Clocks()
        self.searching = Searching(desk, self._clocks, run_code)
        self.tutor = Tutor()
        self._figuring = Figuring(desk, self._clocks, self.tutor)
        self._foreseen: _Foreseen | None = None
        self._kept_games = KeptGames(desk.played_folder)
        self._in_play = GameInPlay(self._kept_games)
        self._playtests: OpenedSheet | None = None
        self._playing = threading.Lock()

    def stop_work(self) -> None:
        """On the draft as it was. A long search goes on."""
        self._clocks.stop()
        self.searching.stop_retune()

    def _change(self, change: Callable[[], object]) -> None:
        with self.desk.lock:
            before = self.desk.revision
            game = self.desk.draft.game_as_written
            change()
            if self.desk.revision != before:
                self.stop_work()
            if self.desk.draft.game_as_written != game:
                self.tutor.stop()

    def _view_with_figures(self) -> Document:
        shown = view(self.desk)
        return shown | {
            "figures": self._figuring.at_once() if shown["game"] and shown["goal"] else None
        }

    def _view_after(self, change: Callable[[], object]) -> Document:
        self._change(change)
        return self._view_with_figures()

    def _edited(self, draft: Draft, edit: Document) -> Edited:
        if not self._foreseen or self._foreseen[:2] != (draft, edit):
            with _as_a_form_would_say():
                self._foreseen = _Foreseen(draft, edit, edited(draft, edit))
        return self._foreseen.after

    def played_sheet(self, by_turns: bool) -> str:
        """The games that were played by hand, by the draft's rules."""
        from autotune.studio.playtesting.writing import sheet_of_games, sheet_of_turns

        draft = self.desk.draft
        if not (played := self._kept_games.load(self._in_play.earlier_games(draft))):
            raise InputError("", "", "no game was played by these rules.", "Play one first.")
        return sheet_of_turns(played) if by_turns else sheet_of_games(draft.game, played)

    # Each method from here on answers the request that has its name.

    def view(self) -> Document:
        return view(self.desk)

    def edit(self, edit: Document, group: str = "") -> Document:
        """Of the edits of one `group` in a row, such as a slide of a slider, the last counts."""
        self._clocks.stop("shades")
        with self.desk.lock:
            draft, piece = self._edited(self.desk.draft_before(group), edit)
            self._change(lambda: self.desk.change(draft, group))
        touched = piece and {"name": piece.name, "to": piece.entry.get("to")}
        return self._view_with_figures() | {"touched": touched}

    def foresee(self, edit: Document) -> Document:
        """The figures that an edit would give. It changes nothing, and makes that edit quick."""
        with self._clocks.working("foresight", _WHILE_WAITING) as clock, about(GAME):
            with self.desk.lock:
                draft = self._edited(self.desk.draft, edit).draft
                saved = self.desk.saved
                revision = self.desk.revision
            picture_of(draft.game)
            with without_learning():
                found = self._figuring.of(draft, saved, clock)
            if clock.stopped():  # so they may be cut short
                return {"figures": None}
        return {"figures": found | {"revision": revision}}

    def step(self, back: bool) -> Document:
        return self._view_after(lambda: self.desk.step(back))

    def save(self, overwrite: bool = False) -> Document:
        notes: list[str] = []
        shown = self._view_after(lambda: notes.extend(self.desk.save(overwrite)))
        return shown | {"notes_on_saving": notes}

    def save_as(self, name: str) -> Document:
        """The work moves to the copy, and this desk goes back to its files."""
        with self.desk.lock:
            if not self.desk.game_file:
                raise InputError("", "", "a model can't be saved as another.", "Copy its files.")
            file = copy_of_draft(self.desk.draft, self.desk.goal_file, name)
            self._change(lambda: self.desk.change(self.desk.saved))
        return {"file": file.as_posix()}

    def take_from_disk(self) -> Document:
        return self._view_after(self.desk.take_from_disk)

    def merge_sheets(self) -> Document:
        overruled: list[str] = []
        shown = self._view_after(lambda: overruled.extend(self.desk.merge_sheets()))
        return shown | {"overruled": overruled}

    def watch(self) -> Document:
        learning = {"learning": words} if (words := self.tutor.progress) else {}
        return learning | {
            "revision": self.desk.revision,
            "outside": self.desk.changed_outside(),
            "has_own_work": self.desk.has_own_work,
        }

    def figures(self) -> Document:
        return self._figuring.of_the_desk()

    def row_figures(self, stage: str) -> Document:
        """No edit waits for them: it stops them."""
        from autotune.studio.row_figures import row_figures

        with self._clocks.working(f"{stage} of rows"), self.tutor.teaching(), about(GAME):
            with self.desk.lock:
                draft = self.desk.draft
                revision = self.desk.revision
            return {"revision": revision, "columns": row_figures(draft.game, stage)}

    def metrics(self) -> Document:
        from autotune.studio import figures

        briefly = partial(self._clocks.working, "values of metrics", _WHILE_WAITING)
        with self._clocks.working("metrics"), without_learning():
            return {"metrics": figures.metric_list(self.desk.draft, briefly)}

    def shades(self, name: str, to: int | None, end: str) -> Document:
        from autotune.studio import figures

        with self._clocks.working("shades", _WHILE_WAITING), without_learning():
            return {"shades": list(figures.shades(self.desk.draft, self.desk.saved, name, to, end))}

    def retune(self) -> Document:
        revision = self.desk.revision
        search = self.searching.retune(revision)
        with self.desk.lock:
            if not search or self.desk.revision != revision:
                return {"outcome": "dropped"}
            if not (best := search.best) or not best.met:
                self.searching.missed = search
                advice = self.searching.shown(search) or {}
                return {"outcome": "missed", "notes": advice["notes"], "advice": advice}
            self.searching.missed = None
            tuned = search.change_of(best).applied_to(search.draft)
            self._change(lambda: self.desk.change(tuned))
        if tuned == search.draft:
            return {"outcome": "same", "words": "", "view": self._view_with_figures()}
        words = differences(search.draft.game, tuned.game)
        return {"outcome": "tuned", "words": words, "view": self._view_with_figures()}

    def start_search(self) -> Document:
        self.searching.start_long()
        return self.search_state()

    def stop_search(self) -> Document:
        self.searching.stop_long()
        self.searching.stop_retune()
        return self.search_state()

    def search_state(self) -> Document:
        """Of the long search; and the advice of a re-tune that found nothing."""
        searching = self.searching
        return {
            "search": searching.shown(searching.long),
            "advice": searching.shown(searching.missed),
        }

    def dismiss_advice(self) -> Document:
        self.searching.missed = None
        return self.search_state()

    def choose(self, number: int, search: int | None = None) -> Document:
        """The trial with this `number`, of the search that its card names."""
        change = self.searching.change_of(number, search)
        shown = self._view_after(lambda: self.desk.change(change.applied_to(self.desk.draft)))
        return shown | {"is_whole": change.is_in(self.desk.draft)}

    def play(
        self,
        option: int | None = None,
        anew: bool = False,
        look: bool = False,
        seats: list[str | None] | None = None,
        advice: bool = True,
    ) -> Document:
        """With `look`, the game in play as it stands, and all of its log.

        `seats` says who plays a new game: for each seat a style, or None for a person. An empty
        list asks for the usual table. With no list, a person takes every seat.
        """
        with self._playing, self._clocks.working("play"), self.tutor.teaching(), about(GAME):
            if look:
                return self._in_play.look(self.desk.draft, seats, advice)
            return self._in_play.move(self.desk.draft, option, anew, seats, advice)

    def stop_play(self) -> Document:
        """The game in play no longer waits for strong play to learn."""
        self._clocks.stop("play")
        return {}

    def playtests(self) -> Document:
        """The games that were played by hand, and the sheet on the length's plot."""
        with self._clocks.working("playtests"), self.tutor.teaching(), about(GAME):
            with self.desk.lock:
                draft = self.desk.draft
                revision = self.desk.revision
            every = self._kept_games.names()
            played = self._kept_games.load(self._in_play.earlier_games(draft)) if every else []
            sheet = None
            if self._playtests or played:
                from autotune.studio.playtesting.panel import sheet_on_the_plot

                sheet = sheet_on_the_plot(draft.game, self._playtests, played)
            return {
                "revision": revision,
                "played": len(played),
                "by_other_rules": len(every) - len(self._kept_games.names(draft.game)),
                "has_turns": any(any(one.turns) for one in played),
                "trouble": self._in_play.trouble,
                "sheet": sheet,
            }

    def open_playtests(self, file: Document) -> Document:
        """The `file` has a `name`, and its contents in `base64`."""
        from autotune.studio.playtesting.opened import opened_for

        [(name, data)] = unpacked([file]).items()
        self._playtests = opened_for(self.desk.draft.game, name, data)
        return self.playtests()

    def pick_worksheet(self, tab: str) -> Document:
        if opened := self._playtests:
            self._playtests = opened._replace(name=SheetName(opened.name.file, str(tab)))
        return self.playtests()

    def close_playtests(self) -> Document:
        self._playtests = None
        return self.playtests()

    def forget_games(self) -> Document:
        """Those that were played by the draft's rules."""
        self._kept_games.forget(self._in_play.earlier_games(self.desk.draft))
        return self.playtests()
