"""Strong play at some seats of a game. It is learned when a game is first played."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property

from autotune.core.callbacks import Callback, callback
from autotune.learner.kernels.choosing import choose
from autotune.learner.learning import Lesson
from autotune.learner.outlook import Outlook
from autotune.learner.player import Learned, brief, learn_on
from autotune.learner.teaching import Teacher, taught
from autotune.process.play import Play
from autotune.process.positions import Playable
from autotune.rules.kernels.codes import Machine
from autotune.rules.program import Program


@dataclass(eq=False)
class Strong:
    lesson: Lesson
    program: Program  # that it plays in, which has the other seats' styles
    play: Play
    program_for: Callable[[Play], Program]  # the same game, in other styles
    teach: Teacher = taught
    _learned: Learned | None = None

    @property
    def seats(self) -> Collection[int]:
        """From 0."""
        return self.play.strong_seats

    @property
    def why(self) -> str:
        """Best play is out of reach, if that is why it plays. It completes "because ..."."""
        return self.play.why_strong

    def learn_on_from(self, other: Learned, share: float, draw: int = 0) -> None:
        """It will start from the player of a game much like this, with a share of its effort.

        It keeps that one's scores, so they are no evidence of it.
        """

        def teach(lesson: Lesson, jobs: int) -> Learned:
            return replace(other, network=learn_on(brief(lesson, other, share, draw), other, jobs))

        self.teach = teach

    def reseated(self, play: Play, jobs: int) -> Playable:
        """The same game in other styles. At any strong seat it is this very player."""
        program = self.program_for(play)
        strong = replace(self, program=program, play=play, _learned=self.learned(jobs))
        return Playable(program, None, float(play.mistakes), strong if strong.seats else None)

    def learned(self, jobs: int) -> Learned:
        if not self._learned:
            self._learned = self.teach(self.lesson, jobs)
        return self._learned

    @cached_property
    def outlook(self) -> Outlook:
        return Outlook(self.program, self.lesson.aim)

    def prepare(self, jobs: int) -> None:
        self.learned(jobs)

    def at(self, machine: Machine) -> Callback:
        """What chooses for it on this machine, once it is prepared."""
        assert self._learned
        return callback(choose, self.outlook.weigher(machine, self._learned.network))
