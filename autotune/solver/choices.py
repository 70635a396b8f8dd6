"""What the choices of a game are worth."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from autotune.core.errors import InputError
from autotune.core.estimate import Basis, Estimate, Interval, Undefined, Unknown
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.names import Ending
from autotune.process.play import BEST, RANDOM, Play
from autotune.process.sides import Sides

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


class PartOfSkill(NamedTuple):
    weight: float
    styles: Sequence[str]  # by seat, or one for all
    query: ask.Query  # of the game in those


def parts_of_skill(
    play: Play, sides: Sides, aim: ask.Query, style: str
) -> tuple[float, list[PartOfSkill]]:
    """What a style gains over random play is this number, and the weighted answers to these."""
    if len(sides) == 1:
        sign = play.aim.sign if play.aim else 1
        return 0.0, [PartOfSkill(sign, [style], aim), PartOfSkill(-sign, [RANDOM], aim)]
    share = 1 / len(sides)
    parts = []
    for side in sides:
        styles = [style if seat in side else RANDOM for seat in range(len(play.styles))]
        parts.append(PartOfSkill(share, styles, ask.SeatWins(side[0] + 1)))
    return -share, [*parts, PartOfSkill(share, [RANDOM], ask.NobodyWins())]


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
    base, parts = parts_of_skill(play, chain.sides, aim_of(chain, play), BEST)
    terms = [(part.weight, answer(played(*part.styles), part.query)) for part in parts]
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
