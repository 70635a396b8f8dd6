"""The players of one version: each learns it afresh, or is carried over and practises it."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from autotune.learner.keeping import keep_player, name_of, player_for
from autotune.learner.learning import Lesson
from autotune.learner.player import GENTLE, Learned, learn_on, new_player
from autotune.learner.teaching import taught_by

_LEAST_PRACTICE = 0.01  # as an effort. With less, a player may never find how to end a game
_FIRST_PRACTICE = 3  # times as long, for a player that has nobody to start from


class Chair(NamedTuple):
    """What a player is for. A board may have one for a lone pawn, and one for the table."""

    setting: int
    seats: int
    sides: int


class NamedPlayer(NamedTuple):
    lesson: str  # its name
    learned: Learned
    is_afresh: bool  # so it is the player that `analyze` uses


Players = Mapping[Chair, NamedPlayer]


class Practice(NamedTuple):
    carried: Players
    share: float  # of the file's effort
    number: int = 1  # each has games of its own


class Classroom:
    def __init__(self, practice: Practice | None, jobs: int) -> None:
        """With no practice, every player learns afresh."""
        self._practice = practice
        self._jobs = jobs
        self.players: dict[Chair, NamedPlayer] = {}

    @property
    def is_afresh(self) -> bool:
        return not self._practice

    def for_setting(self, setting: int) -> AbstractContextManager[None]:
        return taught_by(partial(self._teach, setting))

    def _teach(self, setting: int, lesson: Lesson, _: int) -> Learned:
        chair = Chair(setting, lesson.program.players, len(lesson.program.sides))
        name = name_of(lesson)
        self.players[chair] = self._one_who_knows(name) or self._taught(chair, name, lesson)
        return self.players[chair].learned

    def _one_who_knows(self, name: str) -> NamedPlayer | None:
        """Versions that differ only in their styles or mistakes, say, have one lesson."""
        carried = self._practice.carried.values() if self._practice else ()
        known = [*self.players.values(), *(player for player in carried if player.is_afresh)]
        return next((player for player in known if player.lesson == name), None)

    def _taught(self, chair: Chair, name: str, lesson: Lesson) -> NamedPlayer:
        if not (practice := self._practice):
            return NamedPlayer(name, player_for(lesson, self._jobs), is_afresh=True)
        effort = min(max(practice.share * lesson.effort, _LEAST_PRACTICE), lesson.effort)
        lesson = replace(lesson, seed=lesson.seed + practice.number)
        if before := practice.carried.get(chair):
            lesson = replace(lesson, effort=effort, pace=GENTLE)
            learned = replace(before.learned, network=learn_on(lesson, before.learned, self._jobs))
        else:
            effort = min(_FIRST_PRACTICE * effort, lesson.effort)
            learned = new_player(replace(lesson, effort=effort), self._jobs)
        return NamedPlayer(name, learned, is_afresh=False)


def keep_here(players: Players) -> None:
    """Those that learned afresh on another machine, so that `analyze` finds them on this one."""
    for player in players.values():
        if player.is_afresh:
            keep_player(player.lesson, player.learned)
