"""Read a roll as players write it: 2d6+1, d66, d6+d8, 2d20kh1, 4d6dl1, 4dF, d6! or 6d10!kh3."""

import math
import re
from fractions import Fraction
from typing import NoReturn

from autotune.core import limits
from autotune.core.section import Section, shown
from autotune.games.dice import Die, DieResult, dice
from autotune.games.rolls import Horizon, Term, chances_of, digits, far_enough

_TERM = re.compile(
    r"([-+])(?:(\d{0,12})d(\d{1,12}|%|f)(!)?(?:(k[hl]?|d[hl])(\d{0,12}))?|(\d{1,6}))"
)
_NAMED_FACES = {"f": [-1, 0, 1], "66": digits(2), "666": digits(3)}
_LEAST_FAR = 50  # an exploding die's results below this can always be named, as in `again_on`
_MOST_WORK, _MOST_FRACTIONS = 5_000_000, 300_000  # sums; each takes about a second
_LONG_SUM = 2  # plain sums that one of an exploding die costs: it has hundreds of digits


def read_roll(
    section: Section, key: str, horizon: Horizon | None = None, rolls: int = 1, rarity: int = 0
) -> Die:
    """The work that is allowed is shared among so many `rolls`.

    With a `rarity`, exploding dice are followed until less than one chance in so many is left.
    """
    text = section.text(key)

    def refuse(problem: str, fix: str) -> NoReturn:
        section.fail(key, f"{shown(text)} {problem}", fix)

    def too_large() -> NoReturn:
        fix = f"Use up to {limits.DICE} dice, with up to {limits.DIE_RESULTS:,} different totals."
        refuse("is too large a roll.", f"{fix} Fewer are allowed if some are dropped, or explode.")

    plain = re.sub(r"\s", "", text.lower().replace("\u2212", "-"))
    signed = plain if plain.startswith(("+", "-")) else f"+{plain}"
    found = list(_TERM.finditer(signed))
    fix = 'Write it as "d8", "2d6+1", "d66", "d6+d8", "2d20kh1", "4d6dl1", "4dF" or "d6!".'
    if "".join(one[0] for one in found) != signed or "d" not in signed:
        refuse("is not a roll.", fix)
    terms = []
    bonus = 0
    for sign, times, sides, explodes, keep, how_many, number in (one.groups() for one in found):
        if number:
            bonus += int(sign + number)
            continue
        count = int(times or 1)
        faces = _NAMED_FACES.get(sides) or range(1, int(sides.replace("%", "100")) + 1)
        kept = int(how_many or 1) if keep else count
        kept = count - kept if keep in ("dh", "dl") else kept
        if not faces or not 0 < kept <= count:
            refuse("is not a roll.", fix)
        if count > limits.DICE or len(faces) > limits.DIE_RESULTS:
            too_large()
        if explodes and (sign == "-" or sides in _NAMED_FACES or len(faces) == 1):
            refuse("can't explode.", "Let a plain die of two sides or more explode, and add it.")
        ordered = reversed(faces) if keep in ("k", "kh", "dl") else faces
        terms.append(Term(count, tuple(int(f"{sign}1") * f for f in ordered), kept, bool(explodes)))
    count = sum(term.dice for term in terms)
    spread = sum(term.kept * (max(term.faces) - min(term.faces)) for term in terms)
    if count > limits.DICE or spread >= limits.DIE_RESULTS:
        too_large()
    usual = tuple(range(1, len(terms[0].faces) + 1))
    if all(term == Term(term.dice, usual, term.dice) for term in terms):
        return dice(count, len(usual), bonus)
    far, period = horizon or Horizon(0)
    if rarity and any(term.explodes for term in terms):
        far = far_enough(terms, bonus, rarity)
    horizon = Horizon(max(far, _LEAST_FAR), period)
    if rolls * _share_of_work(terms, spread, horizon, bonus) > 1:
        too_large()
    return _die_of(text.strip(), terms, bonus, horizon)


def _share_of_work(terms: list[Term], spread: int, horizon: Horizon, bonus: int) -> float:
    work = sum(len(t.faces) * spread * (t.dice if t.kept == t.dice else t.kept**2) for t in terms)
    fractions = (len(terms) - 1) * spread**2 // 4
    if exploding := [term for term in terms if term.explodes]:
        results = max(horizon.far - bonus, 0) + horizon.period
        if results > limits.DIE_RESULTS:
            return math.inf
        fractions += results * spread + horizon.period * max(len(term.faces) for term in terms)
        pools = sum(term.dice if term.kept == term.dice else 1 for term in exploding)
        dropping = sum(
            term.dice * (term.dice + term.kept**2 * len(term.faces))
            for term in exploding
            if term.kept < term.dice
        )
        work += _LONG_SUM * results * ((pools - 1) * results + dropping)
    return max(work / _MOST_WORK, fractions / _MOST_FRACTIONS)


def _die_of(roll: str, terms: list[Term], bonus: int, horizon: Horizon) -> Die:
    open_from = horizon.far if any(term.explodes for term in terms) else None
    two_digits = terms == [Term(1, tuple(digits(2)), 1)]

    def result(total: int, chance: Fraction) -> DieResult:
        if open_from and total >= open_from:
            return DieResult(f"{open_from} or more", chance, total)
        doubles = ["doubles"] if two_digits and not (total - bonus) % 11 else []
        return DieResult(str(total), chance, total, "", frozenset([str(total), *doubles]))

    chances = chances_of(tuple(terms), bonus, horizon)
    return Die(tuple(map(result, chances, chances.values())), roll=roll, open_from=open_from)
