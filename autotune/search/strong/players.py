"""The players of one version: each learns it afresh, or is carried over and practises it."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from autotune.learner.keeping import keep_player, name_of, player_for
from autotune.learner.learning import Lesson
from autotune.learner.player import GENTLE, Learned, new_player
from autotune.learner.teaching import taught_by

_LEAST_PRACTICE = 0.01  # as an effort. With less, a player may never find how to end a game
_FIRST_PRACTICE = 3  # times as long, for a player that has nobody to start from


class Chair(NamedTuple):
    """What a player is for. A board may have one for a lone pawn, and one for the table."""

    setting: int
    seats: int


class Pupil(NamedTuple):
    lesson: str  # its name
    learned: Learned
    is_afresh: bool  # so it is the player that `analyze` uses


Pupils = Mapping[Chair, Pupil]


class Practice(NamedTuple):
    carried: Pupils
    share: float  # of the file's effort
    number: int = 1  # each has games of its own


class Classroom:
    def __init__(self, practice: Practice | None, jobs: int) -> None:
        """With no practice, every player learns afresh."""
        self._practice = practice
        self._jobs = jobs
        self.pupils: dict[Chair, Pupil] = {}

    @property
    def is_afresh(self) -> bool:
        return not self._practice

    def for_setting(self, setting: int) -> AbstractContextManager[None]:
        return taught_by(partial(self._teach, setting))

    def _teach(self, setting: int, lesson: Lesson, _: int) -> Learned:
        chair = Chair(setting, lesson.program.players)
        name = name_of(lesson)
        self.pupils[chair] = self._one_who_knows(name) or self._taught(chair, name, lesson)
        return self.pupils[chair].learned

    def _one_who_knows(self, name: str) -> Pupil | None:
        """Versions that differ only in their styles or mistakes, say, have one lesson."""
        carried = self._practice.carried.values() if self._practice else ()
        known = [*self.pupils.values(), *(pupil for pupil in carried if pupil.is_afresh)]
        return next((pupil for pupil in known if pupil.lesson == name), None)

    def _taught(self, chair: Chair, name: str, lesson: Lesson) -> Pupil:
        if not (practice := self._practice):
            return Pupil(name, player_for(lesson, self._jobs), is_afresh=True)
        effort = min(max(practice.share * lesson.effort, _LEAST_PRACTICE), lesson.effort)
        lesson = replace(lesson, seed=lesson.seed + practice.number)
        if before := practice.carried.get(chair):
            lesson = replace(lesson, effort=effort, pace=GENTLE)
            learned = new_player(lesson, self._jobs, before.learned.network)
        else:
            effort = min(_FIRST_PRACTICE * effort, lesson.effort)
            learned = new_player(replace(lesson, effort=effort), self._jobs)
        return Pupil(name, learned, is_afresh=False)


def keep_here(pupils: Pupils) -> None:
    """Those that learned afresh on another machine, so that `analyze` finds them on this one."""
    for pupil in pupils.values():
        if pupil.is_afresh:
            keep_player(pupil.lesson, pupil.learned)
