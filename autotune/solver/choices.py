"""What the choices of a game are worth."""

from collections.abc import Callable

from autotune.core.errors import InputError
from autotune.core.estimate import Basis, Estimate, Interval, Undefined, Unknown
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.names import Ending
from autotune.process.play import BEST, RANDOM, Play

_ROUNDING = 1e-13  # of two figures: a smaller difference is none


def aim_of(chain: Chain, play: Play) -> ask.Query:
    """Of a lone player, or of players who all win together."""
    return (
        play.aim.query
        if play.aim
        else ask.SeatWins(1)
        if chain.seating
        else ask.Ends(Ending.FINISH)
    )


def skill(chain: Chain, answer: Callable[[Chain, ask.Query], Estimate]) -> Estimate:
    """What best play gains over random play; for each side, against others who play at random."""
    if not (chooser := chain.chooser):
        raise Undefined("has no value: the game has no choices.")

    def played(*styles: str) -> Chain:
        try:
            return chain if (other := play.by(*styles)) == play else chooser.replayed(other)
        except InputError as error:
            raise Unknown(f"is out of reach: {error.problem.splitlines()[0]}") from None

    play = chooser.play
    seats = range(len(play.styles))
    sides = chain.sides
    if len(sides) == 1:
        aim = aim_of(chain, play)
        sign = play.aim.sign if play.aim else 1
        terms = [(sign * 1.0, answer(played(BEST), aim)), (-sign, answer(played(RANDOM), aim))]
        base = 0.0
    else:
        share = 1 / len(sides)
        terms = []
        for side in sides:
            styles = [BEST if seat in side else RANDOM for seat in seats]
            terms.append((share, answer(played(*styles), ask.SeatWins(side[0] + 1))))
        terms.append((share, answer(played(RANDOM), ask.NobodyWins())))
        base = -share
    value = base + sum(weight * float(one.value or 0) for weight, one in terms)
    error = sum(
        abs(weight) * (one.interval.high - one.interval.low) / 2
        for weight, one in terms
        if one.interval
    )
    if abs(value) < _ROUNDING * max(abs(float(one.value or 0)) for _, one in terms):
        value = 0.0
    return (
        Estimate(Basis.BOUNDED, value, Interval(value - error, value + error))
        if error
        else Estimate(Basis.EXACT, value)
    )
