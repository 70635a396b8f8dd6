"""One game of the whole table, played as its file says, for `simulate --show`."""

from collections.abc import Iterable, Iterator

import numpy as np

from autotune.core.words import capital, counted
from autotune.engine import events
from autotune.engine.best import OutOfReach
from autotune.engine.hiding import DESIGNER
from autotune.engine.match import Lineup, Match, styles_in
from autotune.engine.state import CHANCE, NOBODY, Sight
from autotune.games.game import Game
from autotune.process.play import ALONE, BEST
from autotune.report.advising import worth_words
from autotune.report.telling import Story, StoryLine, Teller

_WORTHS = 6  # options that are listed with theirs
_STEPS_A_MOVE = 20  # so that choices and cards with no move between them come to an end too
_MARGIN = 9  # columns, for the number of a turn


def _start(teller: Teller, sight: Sight, seats: int) -> str:
    standings = [teller.standing(sight, seat) for seat in range(1, seats + 1)]
    if not any(standings):
        parts = []
    elif seats == 1:
        parts = standings
    elif len(set(standings)) == 1:
        parts = [f"each seat: {standings[0]}"]
    else:
        parts = [f"seat {seat}: {standing}" for seat, standing in enumerate(standings, 1)]
    words = "; ".join(filter(None, [*parts, teller.shared(sight)]))
    return f"{capital(words)}." if words else ""


def _piles(teller: Teller, sight: Sight, seats: int) -> list[str]:
    """Those that have cards. The seats' own may be alike."""
    owners: dict[str, list[int | None]] = {}
    for status in sight.piles:
        if status.size:
            owners.setdefault(teller.pile(status), []).append(status.pile.owner)
    lines = []
    for words, own in owners.items():
        if own == [None] or seats == 1:
            lines.append(f"{capital(words)}.")
        elif len(own) == seats:
            lines.append(f"Each seat's {words}.")
        else:
            lines += (f"Seat {seat}'s {words}." for seat in own)
    return lines


def _worths(match: Match) -> str:
    """Of the best few options, where best play or strong play has the choice."""
    lineup = match.lineup
    seat = match.state.actor
    if seat == CHANCE or not (lineup.seats[seat - 1] in (BEST, ALONE) or lineup.is_strong(seat)):
        return ""
    sight = match.state.seen_by(seat)
    lineup.player(seat).chances(sight)  # which shows whether best play is within reach
    adviser = lineup.strong if lineup.is_strong(seat) else lineup.best(seat)
    if not (advice := adviser.advice(sight)):
        return ""
    words = worth_words(advice)
    sign = advice.aim.sign if advice.aim else 1
    ranked = np.argsort(-sign * np.array(advice.worths), kind="stable")
    listed = [f"{sight.options[option]}: {words[option]}" for option in sorted(ranked[:_WORTHS])]
    if len(words) > _WORTHS:
        listed.append("...")
    whose = "strong play's estimates, " if advice.is_estimate else ""
    return f"({'as if alone, ' if advice.is_alone else whose}{'; '.join(listed)})"


def _with_turns(lines: Iterable[StoryLine]) -> Iterator[str]:
    turn = None
    for line in lines:
        heading = f"Turn {line.turn} " if line.turn else "Start"
        margin = heading if line.turn != turn else ""
        yield f"{margin:<{_MARGIN}}{line.words}"
        turn = line.turn


def _played(match: Match, story: Story, most: int) -> Iterator[StoryLine]:
    sight = match.before_play.seen_by(DESIGNER)
    seats = match.lineup.game.seats
    for words in (_start(story.teller, sight, seats), *_piles(story.teller, sight, seats)):
        if words:
            yield story.line(words)
    # The start has said what the roles are.
    yield from story.add(one for one in match.opening if not isinstance(one, events.GotRole))
    moves = 0
    for _ in range(_STEPS_A_MOVE * most):
        state = match.state
        if state.actor == NOBODY or (state.is_move and moves == most):
            break
        moves += state.is_move
        if worths := _worths(match):
            yield from story.so_far()
            yield story.line(worths)
        yield from story.add(match.step())
    yield from story.so_far()
    if match.state.actor != NOBODY:
        yield StoryLine(
            story.turn, 0, f"The game goes on after {counted(moves, 'move')} (--moves)."
        )


def told(game: Game, seed: int, most: int) -> list[str]:
    """Up to the `most` moves."""
    lineup = Lineup(game, styles_in(game))
    teller = Teller(game)
    try:
        return list(_with_turns(_played(Match(lineup, seed), Story(teller), most)))
    except OutOfReach as why:
        raise why.error from None
