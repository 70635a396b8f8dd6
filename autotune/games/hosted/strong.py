"""Strong play on a board. It learns on the interpreter, whether or not the board has effects.

With several players it sits at the table. The figures of one pawn are then of best play with
nobody else there; only where that is out of reach too is a second player learned, for that pawn.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NoReturn

from autotune.core.errors import TooLargeForBestPlay
from autotune.games.hosted.program import Hosting, Purpose
from autotune.games.strong_play import SOONEST, played_strongly, solved_or_learned, strong_play
from autotune.learner.strong import Strong
from autotune.process.chain import Chain
from autotune.process.names import Ending
from autotune.process.play import STRONG, Play
from autotune.process.positions import PlayedStrongly, TooLarge
from autotune.rules.program import Program

Solve = Callable[[], Chain]


def _can_fail(hosting: Hosting) -> bool:
    """Whether a lone pawn's game may end anywhere but on the finish."""
    purse = hosting.purse
    endings = set(hosting.plain.process.nodes["ending"].tolist())
    can_go_broke = purse.start is not None and not purse.forgives
    can_stop_short = bool(endings - {Ending.NONE, Ending.FINISH})
    return can_go_broke or can_stop_short or hosting.game.script.reach.fails


def _aiming(hosting: Hosting, play: Play, purpose: Purpose) -> Play:
    hurries = purpose.is_alone and not _can_fail(hosting)
    return replace(play, aim=hosting.aim or (SOONEST if hurries else None))


def _program(hosting: Hosting, purpose: Purpose, play: Play) -> Program:
    if purpose.is_alone:
        program = hosting.program(play, purpose)
        return replace(program, sides=[range(program.players)])  # its rivals never move
    # Who led last is kept only for a figure, and so is no part of what is learned.
    return hosting.program(play, purpose if play.strong_seats else Purpose.CHOOSING)


def strong_on(hosting: Hosting, play: Play, purpose: Purpose) -> Strong:
    program_for = partial(_program, hosting, purpose)
    return strong_play(program_for, _aiming(hosting, play, purpose), hosting.fingerprint(purpose))


def solved_or_learned_board(hosting: Hosting, play: Play, purpose: Purpose, solve: Solve) -> Chain:
    if not hosting.game.chooses:
        return solve()
    program_for = partial(_program, hosting, purpose)
    aiming = _aiming(hosting, play, purpose)
    return solved_or_learned(solve, program_for, aiming, hosting.fingerprint(purpose))


def with_strong_play(hosting: Hosting, play: Play, solve: Solve) -> Chain:
    """The lone pawn's game, with the table's. At a table, `solve` takes strong play for best."""
    game = hosting.game
    if game.seats == 1 or not game.chooses:
        return solved_or_learned_board(hosting, play, Purpose.ALONE, solve)
    try:
        chain = solve()
    except TooLargeForBestPlay as large:
        if not (play.strong_seats or play.may_turn_strong):
            raise
        lone_play = replace(play, styles=(STRONG,), why_strong=large.why)
        table_play = play if play.strong_seats else play.turned_strong(large.why)
        lone = _played(hosting, lone_play, Purpose.ALONE)
        _attach_table(lone, hosting, table_play)
        raise lone from None
    except TooLarge as large:
        if play.strong_seats:
            _attach_table(large, hosting, play)
        raise
    if not play.strong_seats:
        return chain
    return replace(chain, table=partial(_table, hosting, play), has_strong_table=True)


def _played(hosting: Hosting, play: Play, purpose: Purpose) -> PlayedStrongly:
    return played_strongly(strong_on(hosting, play, purpose))


def _table(hosting: Hosting, play: Play) -> NoReturn:
    raise _played(hosting, play, Purpose.TABLE)


def _attach_table(lone: TooLarge, hosting: Hosting, play: Play) -> None:
    """Whoever catches it plays the lone pawn, and finds the table on it, as on a Chain."""
    lone.table = partial(_table, hosting, play)
    lone.has_strong_table = True
