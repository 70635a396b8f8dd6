"""When a game is played by strong play, in place of being solved."""

from collections.abc import Callable

from autotune.core.errors import TooLargeForBestPlay
from autotune.games.best_reply import with_best_reply
from autotune.learner.learning import Lesson
from autotune.learner.strong import Strong
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.play import BEST, RANDOM, Play, PlayAim
from autotune.process.positions import Playable, PlayedStrongly
from autotune.rules.program import Program

ProgramFor = Callable[[Play], Program]
# A player who can't fail has nothing to learn but to hurry, as best play then does.
SOONEST = PlayAim("turns", ask.Total(ask.TURNS), -1)


def lesson_of(program_for: ProgramFor, play: Play, hosted_rules: str = "") -> Lesson:
    """It learns against itself, whoever else is then seated."""
    program = program_for(play.by(RANDOM))
    is_sure_to_win = program.ways_to_end == {"win"} and len(program.sides) == 1
    aim = play.aim or (SOONEST if is_sure_to_win else None)
    return Lesson(program, aim, play.effort, play.seed, hosted_rules)


def solved_or_learned(
    solve: Callable[[], Chain], program_for: ProgramFor, play: Play, hosted_rules: str = ""
) -> Chain:
    """For a game that has choices. Raises PlayedStrongly, as well as what `solve` does."""
    if not play.strong_seats:
        try:
            return solve()
        except TooLargeForBestPlay as large:
            if not play.may_turn_strong:
                raise
            play = play.turned_strong(large.why)
    raise played_strongly(strong_play(program_for, play, hosted_rules))


def played_strongly(strong: Strong) -> PlayedStrongly:
    """Where best play has a seat too, strong play must learn at once."""
    policy = with_best_reply(strong) if BEST in strong.play.styles else None
    return PlayedStrongly(Playable(strong.program, policy, float(strong.play.mistakes), strong))


def strong_play(program_for: ProgramFor, play: Play, hosted_rules: str = "") -> Strong:
    program = program_for(play)
    lesson = lesson_of(program_for, play, hosted_rules)
    return Strong(lesson, program, play, program_for)
