"""Opening a study folder: to read it, or alone and for writing."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from types import MappingProxyType

from filelock import FileLock, Timeout
from optuna.trial import FrozenTrial

from autotune.core.errors import InputError
from autotune.core.files import Document, parse_toml, read_text, write_whole
from autotune.core.section import Section
from autotune.core.words import listed
from autotune.formats.load import read_game
from autotune.formats.rule_words import without_words
from autotune.formats.table_sheets.linking import names_beside
from autotune.metrics.goals import Objective, has_stars, pushed, read_objective, spelt_out
from autotune.study.evidence import agree
from autotune.study.journal import Direction, Journal
from autotune.study.trial import Trial

FORMAT = 1
Proofs = dict[str, float | str]
INFO = "study.json"
GOAL = "goal.toml"
GAME = "game.toml"
JOURNAL = "optuna.journal"
LOCK = ".lock"
START = "start.toml"  # the copy of what `start_from` names
_RAN = "ran"  # in study.json: the copies as they were run, which no edit of the files changes
_LEFT_BY_FILE_MANAGERS = (".DS_Store", "Thumbs.db", "desktop.ini")


def candidate_noun(game: Document) -> str:
    """What a designer calls one of a search's candidates."""
    return "board" if "board" in game else "version"


@dataclass
class Study:
    folder: Path
    info: Document
    goal: Document
    game: Document
    objective: Objective
    journal: Journal
    notes: list[str] = field(default_factory=list)
    share: Callable[[FrozenTrial], None] = lambda frozen: None  # with a database
    unreadable: list[str] = field(default_factory=list)  # notes on its damage

    @property
    def trials(self) -> list[Trial]:
        return self.journal.trials

    @cached_property
    def sheets(self) -> dict[str, bytes]:
        """The copies of the game's sheets, by their files; or none, if one is missing."""
        names = names_beside(GAME, self.game)
        with suppress(OSError):
            return {file: (self.folder / name).read_bytes() for file, name in names.items()}
        return {}

    @property
    def is_played(self) -> bool:
        return "model" in self.game

    @property
    def noun(self) -> str:
        return candidate_noun(self.game)

    @property
    def damage(self) -> str:
        lines = listed(map(str, self.journal.damaged))
        return f"line {lines} of {JOURNAL} can't be read." if lines else ""

    def add(self, frozen: FrozenTrial) -> Trial:
        trial = self.journal.append(frozen)
        self.share(frozen)
        return trial

    def record(self, proofs: Proofs) -> None:
        of_one_run = ("undecided", "refused")
        self.info = {key: one for key, one in self.info.items() if not key.startswith(of_one_run)}
        self.info |= proofs
        self._write_info()

    def reword(self, text: str) -> None:
        """Take in the game's new `text`, in which only the words of its rules have changed."""
        copy = self.folder / GAME
        with suppress(InputError):  # a copy that was edited is left as it is
            if parse_toml(read_text(copy), copy) == self.game:
                write_whole(copy, text)
        self.game = parse_toml(text, copy)
        self.info[_RAN][GAME] = text
        self._write_info()

    def _write_info(self) -> None:
        write_whole(self.folder / INFO, json.dumps(self.info, indent=2) + "\n")


def directions(objective: Objective) -> list[Direction]:
    """Optuna's objectives: the metrics to push, or else the score."""
    pushes = [goal.push for goal in pushed(objective)] or [-1]
    return ["maximize" if push > 0 else "minimize" for push in pushes]


class _Damaged(InputError):
    pass


class _Edited(InputError):
    pass


def _damaged(folder: Path, why: str) -> InputError:
    fix = (
        f"It is left as it is. `autotune report {folder}` shows what can still be read; "
        "to start afresh, move it away or use --out."
    )
    return _Damaged(folder, "", f"the study is damaged: {why}", fix)


def _read_info(folder: Path) -> Document:
    if not (folder / INFO).is_file():
        fix = "Give a folder that `autotune run` wrote, or for --out a new or empty one."
        raise InputError(folder, "", "this is not a study.", fix)
    try:
        info = json.loads(read_text(folder / INFO))
        newer = info["autotune_study_format"] > FORMAT
    except (ValueError, KeyError, TypeError):
        raise _damaged(folder, f"{INFO} can't be read.") from None
    if newer:
        theirs = info["autotune_study_format"]
        problem = f"the study has format {theirs}, and this release reads {FORMAT}."
        raise InputError(
            folder, INFO, problem, "Upgrade autotune, or use --out for another folder."
        )
    return dict(info)


def read_study(folder: Path) -> Study:
    notes = []
    try:
        info = _read_info(folder)
    except _Damaged:
        if not (folder / JOURNAL).exists():
            raise
        info = {}
        notes = [f"The study is damaged: {INFO} can't be read."]
    ran = info.get(_RAN, {})
    try:
        texts = {name: ran.get(name) or read_text(folder / name) for name in (GOAL, GAME)}
        goal, game = (parse_toml(text, folder / name) for name, text in texts.items())
        objective = read_objective(Section(goal, str(folder / GOAL)))
        if has_stars(objective) and "model" not in goal:
            objective = spelt_out(objective, read_game(game, str(folder / GAME)))
    except InputError as error:
        raise _damaged(folder, f"{Path(error.file).name}: {error.problem}") from None
    study = Study(folder, info, goal, game, objective, Journal(folder / JOURNAL))
    study.unreadable = list(notes)
    if study.damage:
        study.unreadable.append(f"The study is damaged: {study.damage}")
    study.notes += study.unreadable
    if edited := [name for name, text in ran.items() if not _says(folder / name, text)]:
        study.notes.append(
            f"The study's {listed(edited)} changed after it began. Its trials are of what was run."
        )
    elif not ran and not agree(study.trials, objective, game):
        problem = f"its {GOAL} or {GAME} has been edited, and its trials are of the earlier one."
        raise _Edited(
            folder, "", problem, "Undo the edit, or run that goal with --out for a new folder."
        )
    return study


def _contents(name: str, text: str) -> object:
    """What makes two copies the same one."""
    if name == GOAL:
        return essence(parse_toml(text, name))
    return without_words(parse_toml(text, name)) if name in (GAME, START) else text


def _says(path: Path, text: str) -> bool:
    try:
        own = read_text(path)
        return own == text or _contents(path.name, own) == _contents(path.name, text)
    except InputError:
        return False


def latest_study(parent: Path) -> Path:
    found = sorted(parent.glob(f"*/{JOURNAL}"), key=lambda path: path.stat().st_mtime)
    if not found:
        raise InputError(
            parent, "", "there is no study here.", "Make one with `autotune run GOAL`."
        )
    return found[-1].parent


def essence(goal: Document) -> Document:
    """What makes two goals the same one."""
    return {key: value for key, value in goal.items() if key not in ("run", "game") and value != {}}


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The lock is the operating system's, and so dies with its process."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / LOCK).acquire(timeout=0)
    except Timeout:
        fix = "Wait for it to end, or use --out for another folder."
        raise InputError(folder, "", "another run is using this study.", fix) from None
    with lock:
        yield


def _is_vacant(folder: Path) -> bool:
    ours = (LOCK, f".{INFO}.part", *_LEFT_BY_FILE_MANAGERS)
    return not folder.exists() or (
        folder.is_dir() and all(p.name in ours for p in folder.iterdir())
    )


@contextmanager
def open_study(
    folder: Path,
    copies: Mapping[str, str],
    sources: list[Path],
    sheets: Mapping[str, bytes] = MappingProxyType({}),
) -> Iterator[Study]:
    """Go on with the study of these files, or begin one. Another goal's is first moved aside.

    `copies` has the text of the goal, the game and any other file that decides the results.
    That game has its tables' rows in it. Its `sheets` are kept only to write results from.
    """
    if not _is_vacant(folder):
        _read_info(folder)
    notes = []
    with ExitStack() as held:
        held.enter_context(_locked(folder))
        study = None
        begun = (folder / JOURNAL).exists()
        with suppress(_Edited):
            study = read_study(folder) if begun else None
        if study and study.damage:
            raise _damaged(folder, study.damage)
        if not begun and (folder / "best.toml").exists():
            raise _damaged(folder, f"{JOURNAL} is missing.")
        if begun and not (
            study and _same(study, copies) and (not sheets or study.sheets == sheets)
        ):
            held.close()
            notes.append(_move_aside(folder, sources))
            held.enter_context(_locked(folder))
            study = None
        if not study:
            write_whole(
                folder / INFO, json.dumps({"autotune_study_format": FORMAT, _RAN: copies}) + "\n"
            )
            for name, text in copies.items():
                write_whole(folder / name, text)
            study = read_study(folder)
            for file, name in names_beside(GAME, study.game).items() if sheets else ():
                write_whole(folder / name, sheets[file])
        study.info.setdefault(_RAN, dict(copies))
        study.notes += notes
        study.journal.open_for_writing(directions(study.objective))
        yield study


def _same(study: Study, copies: Mapping[str, str]) -> bool:
    if ran := study.info.get(_RAN):
        return all(
            name in ran and _contents(name, ran[name]) == _contents(name, text)
            for name, text in copies.items()
        )
    return all(_says(study.folder / name, text) for name, text in copies.items())


def _move_aside(folder: Path, sources: list[Path]) -> str:
    whole = folder.resolve()
    for source in [*sources, Path.cwd()]:
        if source.resolve().is_relative_to(whole):
            problem = (
                f"the goal has changed, and the old study can't move aside with {source} in it."
            )
            raise InputError(folder, "", problem, "Use --out for another folder.")
    names = (whole.with_name(f"{whole.name}.{number}") for number in count(1))
    aside = next(name for name in names if not name.exists())
    whole.rename(aside)
    return (
        f"The goal or its game has changed, so the old study moved to {folder.parent / aside.name}."
    )
