"""Sorting the hands of a pool of dice into kinds, where the rules can't tell those of a kind apart.

A probe (`rules/hands.py`) gives the scores of one die, from its face and its rank in the hand. Two
hands are of a kind if their scores have the same sums. So the dice are dealt out a few at a time,
and parts of hands with the same sums are joined, as in Liu's (2022) algorithm for dice pools.
"""

from autotune.core import limits
from autotune.core.arrays import signed, unsigned
from autotune.core.jit import inline, inner
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import EVEN, IS_LABEL, WHOLE, Machine, Pool, Probe
from autotune.rules.kernels.draws import face_of
from autotune.rules.kernels.lists import put, rank, value_in
from autotune.rules.kernels.run import run

_MOST_DEALS = 50_000_000  # of one pool: under a second, in which the clock is not read
_LARGEST_SCORE = limits.NUMBER // limits.DICE  # so that no sum of scores overflows
_MOST_MARKS = 2.0**62  # that a whole number can tell apart
_SPACING = 1_009  # in the index, between parts with the same mark and one die more


@inline
def _put_in_order(machine: Machine, probe: Probe) -> bool:
    """The sides, from the highest face down if rank matters. False if they can't be sorted."""
    order = machine.pool.order
    sides = machine.draw[0].sides
    for placed in range(sides):
        side = sides - 1 - placed
        hole = placed
        face = face_of(machine, side)
        if face[1] < IS_LABEL:
            return False
        while probe.by_rank and hole and rank(face_of(machine, order[hole - 1]), face) < 0:
            order[hole] = order[hole - 1]
            hole = hole - 1
        order[hole] = side
        machine.state[0].work += placed - hole
    return True


@inner
def _score(machine: Machine, probe: Probe, side: int, place: int, first: int) -> bool:
    """Write the scores of a die at this rank. False unless they are whole numbers."""
    state = machine.state[0]
    stop = state.at
    used = state.used
    work = state.work
    put(machine, probe.face, face_of(machine, side))
    put(machine, probe.rank, (place, WHOLE))
    put(machine, probe.dice, (machine.draw[0].dice, WHOLE))
    state.at = probe.start
    is_whole = run(machine) == codes.PAUSE
    listed = machine.cells[machine.code[state.at].a].top
    for score in range(probe.scores if is_whole else 0):
        top, bottom = value_in(machine, listed + score)
        is_whole &= bottom == WHOLE and abs(top) <= _LARGEST_SCORE
        machine.pool.scores[first + score] = top
    state.at = stop
    state.used = used
    state.work = work + state.work
    return is_whole and state.work <= _MOST_DEALS


@inline
def _find_bands(machine: Machine, probe: Probe, ranks: int, unit: float) -> int:
    """Join the sides that lie next to each other and score alike. Gives how many bands, or 0."""
    pool = machine.pool
    draw = machine.draw[0]
    bands = 0
    width = ranks * probe.scores
    for placed in range(draw.sides):
        side = pool.order[placed]
        first = bands * width
        for place in range(ranks):
            if not _score(machine, probe, side, place, first + place * probe.scores):
                return 0
        is_new = bands == 0
        for at in range(first, first + width if bands else first):
            is_new |= pool.scores[at] != pool.scores[at - width]
        if is_new:
            pool.bands[bands].side = side
            pool.bands[bands].weight = 0.0
            bands += 1
        weight = 1.0 if draw.weights == EVEN else machine.weights[draw.weights + side]
        pool.bands[bands - 1].weight += weight / unit
    return bands


@inline
def _make_marks(pool: Pool, scores: int, rows: int, dice: int) -> bool:
    """Write each row's scores as the digits of one number, its mark, in place of its first score.

    The digits have room for the sum of all the dice, so adding marks adds each score.
    """
    marks = 1.0
    unit = 1
    for score in range(scores):
        lowest = highest = pool.scores[score]
        for row in range(rows):
            lowest = min(lowest, pool.scores[row * scores + score])
            highest = max(highest, pool.scores[row * scores + score])
        sums = (highest - lowest) * dice + 1
        marks *= sums
        if marks > _MOST_MARKS:
            return False
        for row in range(rows):
            digit = pool.scores[row * scores + score] - lowest
            pool.scores[row * scores] = digit * unit + (pool.scores[row * scores] if score else 0)
        unit *= sums
    return True


@inline
def _take_up(pool: Pool, scores: int, bands: int, ranks: int, dice: int) -> bool:
    """Make this the pool that is dealt. False if it already was, as it mostly is in a long game."""
    dealing = pool.dealing[0]
    is_new = dealing.bands != bands or dealing.ranks != ranks or dealing.dice != dice
    dealing.bands = bands
    dealing.ranks = ranks
    dealing.dice = dice
    for row in range(bands * ranks):
        is_new |= pool.marks[row] != pool.scores[row * scores]
        pool.marks[row] = pool.scores[row * scores]
    for band in range(bands):
        is_new |= pool.weights[band] != pool.bands[band].weight
        pool.weights[band] = pool.bands[band].weight
    return is_new


@inline
def _slot(mark: int, dealt: int) -> int:
    """Near marks get near slots, so that a small pool touches little memory."""
    return signed(unsigned(mark + dealt * _SPACING) % unsigned(codes.POOL_SLOTS))


@inner
def _add(pool: Pool, before: int, band: int, dealt: int, mark: int, weight: float) -> bool:
    """A part of a hand: an earlier one, and more dice of one band. False if that is too many."""
    dealing = pool.dealing[0]
    slot = _slot(mark, dealt)
    number = signed(pool.index[slot])
    while number and (pool.parts[number].mark != mark or pool.parts[number].dealt != dealt):
        number = signed(pool.parts[number].next)
        dealing.deals += 1
    if not number:
        if dealing.parts == len(pool.parts):
            return False
        number = dealing.parts
        dealing.parts = dealing.parts + 1
        new = pool.parts[number]
        new.mark = mark
        new.dealt = dealt
        new.before = before
        new.band = band
        new.weight = 0.0
        new.gained = 0.0
        new.next = pool.index[slot]
        pool.index[slot] = number
    pool.parts[number].gained += weight
    dealing.deals += 1
    return dealing.deals <= _MOST_DEALS


@inline
def _deal_die_by_die(pool: Pool) -> bool:
    """Where rank doesn't matter. A part is listed after all those with fewer dice."""
    dealing = pool.dealing[0]
    number = 0
    while number < dealing.parts:
        part = pool.parts[number]
        part.weight += part.gained
        for band in range(dealing.bands if part.dealt < dealing.dice else 0):
            mark = part.mark + pool.marks[band]
            weight = part.weight * pool.weights[band]
            if not _add(pool, number, band, part.dealt + 1, mark, weight):
                return False
        number += 1
    return True


@inline
def _ranks_that_matter(pool: Pool) -> int:
    """Below these, any face scores the same."""
    dealing = pool.dealing[0]
    matter = 1
    for band in range(dealing.bands):
        for place in range(matter, dealing.ranks):
            if pool.marks[band * dealing.ranks + place] != pool.marks[place]:
                matter = place + 1
    return matter


@inline
def _weigh_rests(pool: Pool, band: int, matter: int) -> None:
    """By dice dealt: the weight of the ways in which this band fills the ranks that matter."""
    dealing = pool.dealing[0]
    lower = 0.0
    for other in range(band + 1, dealing.bands):
        lower += pool.weights[other]
    for dealt in range(matter):
        left = dealing.dice - dealt
        ways = 1.0
        power = 1.0
        rest = 0.0
        for more in range(1, left + 1):
            ways = ways * (left - more + 1) / more
            power = power * pool.weights[band]
            rest = rest * lower + (ways * power if dealt + more >= matter else 0.0)
        pool.rests[dealt] = rest
        dealing.deals += left


@inline
def _deal_band_by_band(pool: Pool) -> bool:
    """From the highest face down, so that the dice dealt so far tell the next one's rank."""
    dealing = pool.dealing[0]
    matter = _ranks_that_matter(pool)
    for band in range(dealing.bands):
        _weigh_rests(pool, band, matter)
        for number in range(dealing.parts):
            part = pool.parts[number]
            mark = part.mark
            ways = 1.0
            power = 1.0
            for place in range(signed(part.dealt), matter):
                mark += pool.marks[band * dealing.ranks + place]
                ways = ways * (dealing.dice - place) / (place + 1 - part.dealt)
                power *= pool.weights[band]
                is_last = place + 1 == matter
                weight = part.weight * (pool.rests[part.dealt] if is_last else ways * power)
                dealt = dealing.dice if is_last else place + 1
                if not _add(pool, number, band, dealt, mark, weight):
                    return False
        for number in range(dealing.parts):
            part = pool.parts[number]
            part.weight = part.weight + part.gained
            part.gained = 0.0
        dealing.deals += dealing.parts
    return True


@inline
def _deal(pool: Pool) -> None:
    """List the kinds of hand; or none, if they are too many."""
    dealing = pool.dealing[0]
    empty = pool.parts[0]
    empty.mark = 0
    empty.dealt = 0
    empty.weight = 1.0
    empty.gained = 0.0
    dealing.parts = 1
    dealing.deals = 0
    dealing.kinds = 0
    is_dealt = _deal_die_by_die(pool) if dealing.ranks == 1 else _deal_band_by_band(pool)
    for number in range(1, dealing.parts):
        part = pool.parts[number]
        pool.index[_slot(part.mark, part.dealt)] = 0
        if is_dealt and part.dealt == dealing.dice:
            pool.kinds[dealing.kinds] = number
            dealing.kinds += 1


@inner
def sort_hands(machine: Machine, hands: float, unit: float) -> int:
    """How many kinds the open draw's hands are of; or 0, if they are to be listed one by one.

    A side's weight is divided by `unit`. The work is added to the state's.
    """
    pool = machine.pool
    draw = machine.draw[0]
    probe = machine.pool.probes[machine.state[0].at]
    ranks = draw.dice if probe.by_rank else 1
    if not probe.scores or hands <= draw.sides * ranks:
        return 0
    if draw.sides > len(pool.order) or draw.sides * ranks * probe.scores > len(pool.scores):
        return 0
    bands = _find_bands(machine, probe, ranks, unit) if _put_in_order(machine, probe) else 0
    if not bands or not _make_marks(pool, probe.scores, bands * ranks, draw.dice):
        return 0
    if _take_up(pool, probe.scores, bands, ranks, draw.dice):
        _deal(pool)
        machine.state[0].work += pool.dealing[0].deals
    return pool.dealing[0].kinds


@inner
def pick_kind(machine: Machine, kind: int) -> None:
    """Set `picks` to one hand of this kind, which stands for them all."""
    pool = machine.pool
    part = pool.parts[pool.kinds[kind]]
    while part.dealt:
        before = pool.parts[part.before]
        for die in range(before.dealt, part.dealt):
            machine.picks[die] = pool.bands[part.band].side
        part = before
