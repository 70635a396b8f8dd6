"""Keeping players and their exams between commands. One that is lost or damaged is made again."""

import hashlib
import io
import json
import threading
import zlib
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import fields
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from autotune.core.code_cache import keep, players_folder
from autotune.core.sources import PACKAGE, fingerprint, sources_of
from autotune.learner import learning
from autotune.learner.kernels import practice
from autotune.learner.kernels.network import Network
from autotune.learner.learning import Lesson
from autotune.learner.outlook import Outlook
from autotune.learner.player import Learned, new_player
from autotune.learner.scoring import ExamResults, ExamScore

_PLAYER = ".npz"
_EXAM = ".exam"
# A player takes up to 4 MB, and an exam some kilobytes. The longest unused go first.
_MOST_FILES = {_PLAYER: 200, _EXAM: 1_000}
_MOST_AT_HAND = 16
_at_hand = OrderedDict[str, Learned]()
_locks = defaultdict[str, threading.Lock](threading.Lock)  # so that no two threads learn the same


def name_of(lesson: Lesson) -> str:
    """A hash of all that decides the player. A game's name, words and figures don't."""
    program = lesson.program
    sources = {*sources_of(practice.__name__), *(PACKAGE / "learner").glob("*.py")}
    settings = (
        learning.WORK,
        lesson.aim,
        lesson.effort,
        lesson.seed,
        lesson.hosted_rules,
        lesson.bar,
        lesson.pace,
    )
    shape = (program.labels, program.sides, program.piles, program.own, program.each)
    digest = hashlib.sha256(repr((settings, shape)).encode() + fingerprint(sources))
    tables = (program.code, program.cells, program.dice, program.weights)
    for table in (*tables, *Outlook(program, lesson.aim).marks):
        digest.update(repr(np.asarray(table).tolist()).encode())
    return digest.hexdigest()[:32]


def player_for(lesson: Lesson, jobs: int) -> Learned:
    """The one that is kept, or else a new one."""
    name = name_of(lesson)
    with _locks[name]:
        learned = _kept(name)
        if not learned:
            learned = new_player(lesson, jobs)
            _write(name, learned)
        _hold(name, learned)
    return learned


def keep_player(name: str, learned: Learned) -> None:
    """One that `player_for` gave on another machine, for the lesson of this name."""
    _write(name, learned)
    _hold(name, learned)


def _hold(name: str, learned: Learned) -> None:
    _at_hand[name] = learned
    if len(_at_hand) > _MOST_AT_HAND:
        _at_hand.popitem(last=False)


def kept_player(lesson: Lesson) -> Learned | None:
    """For whoever can't wait."""
    return _kept(name_of(lesson))


def _kept(name: str) -> Learned | None:
    return _at_hand.get(name) or _read(name)


def exam_results(name: str, play: Callable[[], ExamResults]) -> ExamResults:
    """Those that are kept, or else new ones."""
    if kept := _arrays_in(name, _EXAM, ExamResults._fields):
        scores, cut = kept
        return ExamResults(list(scores), int(cut))
    results = play()
    _store(name, _EXAM, results._asdict())
    return results


def _write(name: str, learned: Learned) -> None:
    facts = {key: value for key, value in vars(learned).items() if key != "network"}
    arrays = {field.name: getattr(learned.network, field.name) for field in fields(Network)}
    _store(name, _PLAYER, {"facts": json.dumps(facts), **arrays})


def _store(name: str, kind: str, arrays: Mapping[str, Any]) -> None:
    if not (folder := players_folder()):
        return
    np.savez_compressed(data := io.BytesIO(), **arrays)
    keep(folder / f"{name}{kind}", data.getvalue())
    with suppress(OSError):
        files = sorted(folder.glob(f"*{kind}"), key=lambda file: file.stat().st_mtime)
        for unused in files[: -_MOST_FILES[kind]]:
            unused.unlink()


def _arrays_in(name: str, kind: str, parts: Iterable[str]) -> list[NDArray[Any]] | None:
    """None if the file is lost or damaged. Each part meets its checksum before numpy reads it."""
    if not (folder := players_folder()):
        return None
    path = folder / f"{name}{kind}"
    try:
        with ZipFile(path) as kept:
            arrays = [np.load(io.BytesIO(kept.read(f"{part}.npy"))) for part in parts]
    except (OSError, ValueError, EOFError, KeyError, RuntimeError, BadZipFile, zlib.error):
        return None
    with suppress(OSError):
        path.touch()
    return arrays


def _read(name: str) -> Learned | None:
    arrays = _arrays_in(name, _PLAYER, ["facts", *(field.name for field in fields(Network))])
    if not arrays:
        return None
    facts = json.loads(str(arrays[0]))
    network = Network(*arrays[1:])
    facts["scores"] = [ExamScore(*score) for score in facts["scores"]]
    facts |= {key: ExamScore(*facts[key]) for key in ("half_trained", "random")}
    return Learned(network=network, **facts)
