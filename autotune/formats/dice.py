"""Read dice, and ways of naming their results."""

import re
from collections.abc import Collection, Iterable
from fractions import Fraction
from functools import partial

from autotune.core import limits
from autotune.core.chances import rounding_explains, scale_to_one
from autotune.core.errors import suggest
from autotune.core.section import Section, parts_of, shown, span_of
from autotune.formats.rolls import read_roll
from autotune.games.dice import Die, DieResult
from autotune.games.rolls import Horizon

_COMBINATION = re.compile(r"\d{1,4}(\s*\+\s*\d{1,4})+")
_NUMBER = re.compile(r"\s*[-+]?\d{1,12}\s*")
_COLOUR = re.compile(r"(.*?)(?:\s+x([1-9]))?", re.DOTALL)


def read_die(
    parent: Section, notes: list[str], colours: Collection[str] = (), horizon: Horizon | None = None
) -> Die:
    """The `die` of a table: "2d6", or a table with one of roll, faces, chances and weights."""
    if isinstance(parent.value("die"), str):
        return read_roll(parent, "die", horizon)
    section = parent.table("die").only("faces", "roll", "chances", "weights")
    key = section.one_of("faces", "roll", "chances", "weights")
    if key is None:
        section.fail("", "the die is empty.", "Give it `faces`, `roll`, `chances` or `weights`.")
    if key == "roll":
        return read_roll(section, key, horizon)
    written: dict[int | str, DieResult] = {}
    shares: dict[str, Fraction] = {}
    for index, (face, share) in enumerate(_shares(section, key, notes, colours)):
        value, colour = _read_face(section, key, face, colours)
        label = f"{colour} x{value}".removesuffix(" x1") if colour else str(value)
        entry = index if key == "faces" else str(face)
        written[entry] = DieResult(label, share, value, colour, frozenset([label]))
        shares[label] = shares.get(label, 0) + share
    total = sum(shares.values())
    if not total or len(shares) > limits.DIE_RESULTS:
        fix = f"Give it from 1 to {limits.DIE_RESULTS:,} results that can come up."
        section.fail(key, "the die has no results, or too many.", fix)
    results = {r.label: r._replace(chance=shares[r.label] / total) for r in written.values()}
    return Die(tuple(results.values()), form=key, written=written)


def _is_formula(section: Section, colours: Collection[str], face: object) -> bool:
    """A word is a colour, unless it is one of the [numbers]."""
    if not isinstance(face, str) or _NUMBER.fullmatch(face):
        return False
    numbers = section.formulas.names if section.formulas else ()
    words = re.findall(r"[^\W\d]\w*", face)
    colour = re.sub(r"\s+x\d+$", "", face)
    return colour not in colours and (not words or any(word in numbers for word in words))


def _shares(
    section: Section, key: str, notes: list[str], colours: Collection[str]
) -> Iterable[tuple[object, Fraction]]:
    if key == "faces":
        faces = section.worked_out(key, None, partial(_is_formula, section, colours))
        if not isinstance(faces, list):
            section.fail(key, f"{shown(faces)} is not a list.", "Write it as [1, 2, 2, 3].")
        return [(face, Fraction(1)) for face in faces]
    table = section.table(key)
    if key == "weights":
        return [(face, Fraction(table.whole(face, low=0))) for face in table]
    chances = [table.chance(face) for face in table]
    if not rounding_explains(chances):
        fix = 'Make them sum to 1. A fraction such as "1/3" is exact.'
        section.fail(key, f"the chances sum to {float(sum(chances)):.6g}, not to 1.", fix)
    return zip(table, scale_to_one(chances, table.path, notes), strict=True)


def _read_face(
    section: Section, key: str, face: object, colours: Collection[str]
) -> tuple[int, str]:
    if isinstance(face, str):
        if not _NUMBER.fullmatch(face):
            found = _COLOUR.fullmatch(face)
            if not found or found[1] not in colours:
                fix = suggest(face, colours) if colours else "Use a number, or a name of [groups]."
                section.fail(key, f"{shown(face)} is neither a number nor a group.", fix)
            return int(found[2] or 1), found[1]
        face = int(face)
    return section.as_whole(key, face, -limits.SQUARES, limits.SQUARES), ""


def read_tags(section: Section, key: str, value: object, rolled: Iterable[Die]) -> frozenset[str]:
    """Results written as 6, "5-6", "doubles", "4+5", a colour, or a list of those."""
    known = {tag for die in rolled for result in die.by_combination() for tag in result.tags}
    tags: list[str] = []
    for part in parts_of(value):
        span = span_of(part.removeprefix("+"))
        if span and 0 <= span[1] - span[0] < limits.DIE_RESULTS:
            tags += map(str, range(span[0], span[1] + 1))
        elif _COMBINATION.fullmatch(part):
            tags.append("+".join(map(str, sorted(map(int, part.split("+"))))))
        else:
            tags.append(part)
    for tag in tags or [""]:
        if tag not in known:
            fix = suggest(tag, sorted(known, key=lambda name: ("+" in name, len(name), name)))
            section.fail(key, f"the die has no result {shown(tag)}.", fix)
    return frozenset(tags)
