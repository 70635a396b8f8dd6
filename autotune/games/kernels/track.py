"""How a pawn travels along the track: its ends, rings and laps."""

from typing import NamedTuple

from autotune.core.arrays import Ints
from autotune.core.jit import inline, inner
from autotune.games.kernels.choosing import WAY, decide, name_option
from autotune.games.kernels.tables import BOUNCE, FINISH, STAY, WRAP, Outcome, Rules, Track


class Walk(NamedTuple):
    square: int
    lap: int
    salary: int  # for passing the start
    steps: int  # as last headed: a bounce turns them round


@inline
def walk(track: Track, square: int, lap: int, steps: int) -> Walk:
    last = track.last
    to = square + steps
    if square == 0 and steps <= 0:
        return Walk(0, lap, 0, steps)
    if track.overshoot == WRAP:
        line = max(track.start, 1)
        passed, beyond = divmod(((square - line) % last if square else -1) + steps, last)
        if track.laps:
            lap += passed
            if lap < 0:  # a race can't be run backwards from its start
                return Walk(line, 0, 0, steps)
            if lap >= track.laps:
                passed = passed - (lap - track.laps)
                beyond = 0
                lap = track.laps
        return Walk((line - 1 + beyond) % last + 1, lap, max(passed, 0) * track.pass_start, steps)
    if to > last:
        if track.overshoot == BOUNCE:
            to = 2 * last - to
            steps = -steps
        else:
            to = square if track.overshoot == STAY else last
    return Walk(max(to, 1), lap, 0, steps)


@inner
def _along_ways(rules: Rules, start: int, lap: int, steps: int) -> Walk:
    """A step at a time, since a square may lead anywhere, or fork."""
    track = rules.track[0]
    square = start
    salary = 0
    heading = 1 if steps > 0 else -1
    for _ in range(abs(steps)):
        if has_finished(track, square, lap) and heading > 0:
            if track.overshoot == STAY:
                return Walk(start, lap, 0, steps)
            if track.overshoot != BOUNCE:
                break
            heading = -1
        place = rules.places[square]
        if heading > 0 and place.way_count:
            to = rules.stops[
                place.ways + (decide(track, place.way_count) if place.way_count > 1 else 0)
            ]
            if place.way_count > 1:
                name_option(track, WAY, to)
            # On a ring, that counts as the step from the square before.
            one = walk(
                track, to - 1 if to > 1 else track.last, lap, 1 if track.overshoot == WRAP else 0
            )
        else:
            one = walk(track, square, lap, heading)
            to = place.back if heading < 0 and place.back and one.square != square else one.square
        square = to
        lap = one.lap
        salary = salary + one.salary
    return Walk(square, lap, salary, abs(steps) * heading)


@inline
def travel(rules: Rules, square: int, lap: int, steps: int, counts: bool) -> Walk:
    """A pawn that `counts` its steps follows the ways. Any other is bound for a certain square."""
    if rules.track[0].has_ways and counts:
        return _along_ways(rules, square, lap, steps)
    return walk(rules.track[0], square, lap, steps)


@inline
def steps_of(track: Track, stops: Ints, outcome: Outcome, square: int) -> int:
    """How far a result or a card moves a pawn. A colour leads to the next of its squares.

    When the track ends before that, the pawn finishes if overshooting may, and otherwise stays.
    """
    if not outcome.has_stops:
        return outcome.steps
    if outcome.stop_count:
        behind = 0
        ahead = outcome.stop_count
        while behind < ahead:
            middle = (behind + ahead) // 2
            if stops[outcome.stops + middle] <= square:
                behind = middle + 1
            else:
                ahead = middle
        rounds, index = divmod(behind + outcome.steps - 1, outcome.stop_count)
        if track.overshoot == WRAP or not rounds:
            return int(stops[outcome.stops + index] + rounds * track.last - square)
    return track.last - square if track.overshoot == FINISH else 0


@inline
def has_finished(track: Track, square: int, lap: int) -> bool:
    return 0 < track.laps == lap if track.overshoot == WRAP else square == track.last


@inline
def progress_of(track: Track, square: int, lap: int) -> int:
    if track.overshoot != WRAP or not square:
        return square
    return lap * track.last + (square - max(track.start, 1)) % track.last + 1
