"""What each option is worth, in a player's words."""

from collections.abc import Sequence
from math import isnan

from autotune.core.words import figure
from autotune.engine.best import ChoiceAdvice
from autotune.process.play import PlayAim

_MOST_DECIMALS = 3  # that are added, to tell two options apart
_SURE = 1e-9  # a chance this near to 0 or 1 is that, but for rounding
_ALL_BUT_SURE = 1e-6  # it shows as "under 1%"
_CHANCES = ("ends_at", "wins", "finish")  # of the aims


def _decimals(numbers: Sequence[float], least: int) -> int:
    """Enough to show which is the highest, and which the lowest."""
    for decimals in range(least, least + _MOST_DECIMALS):
        apart = {round(number, least + _MOST_DECIMALS) for number in numbers if not isnan(number)}
        ranked = sorted(round(number, decimals) for number in apart)
        if len(ranked) < 2 or (ranked[0] < ranked[1] and ranked[-2] < ranked[-1]):
            return decimals
    return least + _MOST_DECIMALS


def _percents(chances: Sequence[float]) -> list[str]:
    decimals = _decimals([100 * chance for chance in chances], 0)
    step = 10**-decimals
    words = []
    for chance in chances:
        shown = round(100 * min(max(chance, 0), 1), decimals)
        if shown == 0 and chance > _SURE:
            words.append(f"under {figure(step)}%")
        elif shown == 100 and chance < 1 - _SURE:
            words.append(f"over {figure(100 - step)}%")
        else:
            words.append(f"{figure(shown)}%")
    return words


def _means(means: Sequence[float], before: str, after: str) -> list[str]:
    decimals = _decimals(means, 1)
    return [
        "may never end" if isnan(mean) else f"{before}{figure(round(mean, decimals))}{after}"
        for mean in means
    ]


def _more(means: Sequence[float], unit: str) -> list[str]:
    """Of turns or moves. The present move is no longer counted, but the present turn still is."""
    if unit == "turns":
        means = [0 if mean < 1 else mean - 1 for mean in means]
    words = _means(means, "", f" more {unit}, on average")
    return [one.replace(unit, unit[:-1]) if one.startswith("1 ") else one for one in words]


def _in_the_aim(aim: PlayAim, worths: Sequence[float]) -> list[str]:
    kind, _, name = aim.name.partition(".")
    name = name.replace("_", " ")
    if kind == "ends_at":
        return [f"{percent} to end at {name}" for percent in _percents(worths)]
    if kind == "final":
        return _means(worths, f"{name} at ", " in the end, on average")
    if kind == "cost":
        return _means(worths, "", " more to pay, on average")
    if kind in ("turns", "moves"):
        return _more(worths, kind)
    if kind in ("wins", "finish"):
        return [f"{percent} to win" for percent in _percents(worths)]
    if any(worth < 0 for worth in worths):
        return _means(worths, f"{name} of ", " from here on, on average")
    return _means(worths, "", f" more {name}, on average")


def _rounded(advice: ChoiceAdvice) -> list[float]:
    """An estimate has no digits to tell close options apart by, and is never sure of a chance."""
    if advice.aim and advice.aim.name.partition(".")[0] not in _CHANCES:
        return [round(mean, 1) for mean in advice.worths]
    chances = (round(chance, 2) for chance in advice.worths)
    return [min(max(chance, _ALL_BUT_SURE), 1 - _ALL_BUT_SURE) for chance in chances]


def worth_words(advice: ChoiceAdvice) -> list[str]:
    """By option."""
    if advice.is_estimate:
        worths = _rounded(advice)
        advice = advice._replace(worths=worths, wins=worths)
    if advice.aim:
        return _in_the_aim(advice.aim, advice.worths)
    goal = "finish" if advice.is_alone else "win"
    words = [f"{percent} to {goal}" for percent in _percents(advice.wins)]
    if not advice.turns:
        return words
    lengths = _more(advice.turns, "turns")
    if advice.seats > 1:
        lengths = [words.replace(", on", " for the table, on") for words in lengths]
    if min(advice.wins) > 1 - _SURE:
        return lengths
    return [f"{chance}, {length}" for chance, length in zip(words, lengths, strict=True)]
