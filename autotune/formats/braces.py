"""Braces in a designer's words: those of the rules, of a card and of an effect alike.

{price}  {cards.Gold.cost}    a value, as the glossary finds it
{trap%}                       as a percentage
{2 * price}                   a formula of such values
{coin|coins}                  the one that goes with the number beside it
{{  }}                        a brace that is printed
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from autotune.core.errors import InputError
from autotune.core.files import Value
from autotune.core.words import figure, listed
from autotune.formats.glossary import PRINT_A_BRACE, Glossary, Meaning, NamePath, Unfillable, exact
from autotune.rules.source import Source
from autotune.rules.two_meanings import refuse_two_meanings

_BRACES = re.compile(r"\{\{|\}\}|\{[^{}\n]*\}|[{}]")
_OPERATOR = re.compile(r"[-+*/(]")
# A name with its parts, unless it is called.
_NAME = re.compile(r"""(?<![\w.])[^\W\d]\w*+(?:\.\w++|\[(?:\d+|"[^"]*"|'[^']*')\])*+(?!\s*\()""")
_CALL = re.compile(r"(?<!\w)(\w+)\s*\(")
_IN_LEN = re.compile(r"\blen\s*\(\s*\Z")
_FUNCTIONS = ("min", "max", "abs", "floor", "ceil", "sum", "len")
_SENTENCE_END = re.compile(r"[.!?]\s|\n\s*(?:\n|[-*+#|\u2022]|\d+[.)])")
_NEAR = "\u2248"


class Filling(NamedTuple):
    """A stretch of the words, as it is printed."""

    text: str
    written: str = ""  # with its braces. Empty for plain words
    paths: tuple[NamePath, ...] = ()  # of the values that it gives
    number: Fraction | float | None = None  # if it is one
    slip: Unfillable | None = None  # it is then printed as it is written


def number_text(number: Fraction | float) -> str:
    """A decimal if that is exact, and else a fraction."""
    if isinstance(number, float):
        return _NEAR + figure(number)
    decimal = Decimal(number.numerator) / number.denominator
    return f"{decimal:f}" if Fraction(decimal) == number else str(number)


def percent_text(number: Fraction | float) -> str:
    """Marked as near, unless it is exact."""
    text = number_text(100 * number)
    if "/" in text or _NEAR in text:
        return f"{_NEAR}{figure(float(f'{float(100 * number):.3g}'))}%"
    return f"{text}%"


def _value_text(value: Value, as_percent: bool) -> str:
    if isinstance(value, list):
        texts = [_value_text(part, as_percent) for part in value]
        parts = [
            f"({text})" if isinstance(part, list) else text
            for part, text in zip(value, texts, strict=True)
        ]
        return listed(parts, len(parts)) or "none"
    if isinstance(value, dict):
        parts = [f"{_value_text(part, as_percent)} {key}" for key, part in value.items() if part]
        return listed(parts, len(parts)) or "nothing"
    if isinstance(value, Fraction | float):
        return percent_text(value) if as_percent else number_text(value)
    return str(value)


def _as_a_chance(meaning: Meaning) -> Value:
    """That of a weight is its share of them all."""
    weights = meaning.value if isinstance(meaning.value, dict) else meaning.weights
    if isinstance(meaning.value, str):
        raise Unfillable("is no number, and so no percentage", "Take the % away.")
    if not weights:
        return meaning.value
    if not all(isinstance(one, Fraction | float) for one in weights.values()):
        raise Unfillable("has a weight that is no number", "Take the % away.")
    total = sum(weights.values()) or 1
    if weights is meaning.value:
        return {key: weight / total for key, weight in weights.items()}
    return meaning.value / total


@lru_cache(maxsize=1024)  # the cards of a table often share a formula, and its values
def _result(formula: str, values: tuple[Value, ...]) -> Value:
    from autotune.rules.compiler import evaluate

    numbers = {
        f"_{number}": list(one) if isinstance(one, tuple) else one
        for number, one in enumerate(values)
    }
    source = Source(formula, "", "")
    refuse_two_meanings(source)
    return exact(evaluate(source, numbers))


def _operand(meaning: Meaning) -> Value:
    value = meaning.value
    parts = list(value.values()) if isinstance(value, dict) else value
    entries = parts if isinstance(parts, list) else [parts]
    if not all(isinstance(one, Fraction | float) for one in entries):
        raise Unfillable(
            f"reckons with `{meaning.path[-1]}`, and that is no number", "Give it alone."
        )
    return tuple(map(Fraction, parts)) if isinstance(parts, list) else Fraction(parts)


def _of_a_formula(text: str, glossary: Glossary) -> tuple[Value, list[Meaning]]:
    """With the values that it gives away. A list's length gives none of its entries."""
    if calls := [name for name in _CALL.findall(text) if name not in _FUNCTIONS]:
        raise Unfillable(f"has {calls[0]}()", f"Braces can only use {listed(_FUNCTIONS)}.")
    if text.startswith("+"):
        raise Unfillable("would lose its +", "Write the + before the braces.")
    meanings: list[Meaning] = []
    told: list[Meaning] = []

    def stand_in(found: re.Match[str]) -> str:
        meanings.append(glossary.meaning(found[0]))
        if not _IN_LEN.search(text[: found.start()]):
            told.append(meanings[-1])
        return f"_{len(meanings) - 1}"

    formula = _NAME.sub(stand_in, text)
    try:
        value = _result(formula, tuple(map(_operand, meanings)))
    except InputError:
        fix = "Write a formula such as {2 * price}, and in it a list's first entry as price[0]."
        raise Unfillable("can't be worked out", fix) from None
    if isinstance(value, list):  # 2 * [1, 5] is [1, 5, 1, 5], and not [2, 10]
        fix = "Reckon with one entry at a time, as in {2 * price.1}."
        raise Unfillable("reckons with a whole list", fix)
    return value, told


def _found(text: str, glossary: Glossary) -> tuple[Meaning, list[Meaning]]:
    """A name may look like a formula, as `Hit-Points` and `cards.Jack-o'-Lantern.cost` do."""
    if not _OPERATOR.search(text):
        meaning = glossary.meaning(text)
        return meaning, [meaning]
    try:
        value, parts = _of_a_formula(text, glossary)
        return Meaning((), value), parts
    except Unfillable as slip:
        try:
            meaning = glossary.meaning(text)
        except Unfillable:
            raise slip from None
        return meaning, [meaning]


def _filling(written: str, glossary: Glossary) -> Filling:
    text = written[1:-1].strip()
    if not text:
        problem = {"{": "is never closed", "}": "was never opened"}.get(written, "is empty")
        raise Unfillable(problem, PRINT_A_BRACE)
    if "|" in text:
        return Filling("", written)  # which form it is, is settled once the numbers are known
    wants_percent = text.endswith("%") and not glossary.is_in_percent_already(text)
    meaning, parts = _found(text.rstrip("%: ") if wants_percent else text, glossary)
    value = _as_a_chance(meaning) if wants_percent else meaning.value
    return Filling(
        text=_value_text(value, wants_percent or meaning.is_percent),
        written=written,
        paths=tuple(part.path for part in parts),
        number=value if isinstance(value, Fraction | float) else None,
    )


def _stretches(words: str, glossary: Glossary) -> Iterator[Filling]:
    at = 0
    for found in _BRACES.finditer(words):
        written = found[0]
        yield Filling(words[at : found.start()])
        at = found.end()
        try:
            is_doubled = written in ("{{", "}}")
            yield Filling(written[0], written) if is_doubled else _filling(written, glossary)
        except Unfillable as slip:
            yield Filling(written, written, slip=slip)
    yield Filling(words[at:])


def _number_beside(stretches: list[Filling], at: int) -> Fraction | float | None:
    """The last before it in its sentence, as in "{n} {key|keys}"; or else the next."""
    for way in (range(at - 1, -1, -1), range(at + 1, len(stretches))):
        for other in map(stretches.__getitem__, way):
            if other.number is not None:
                return other.number
            if not other.written and _SENTENCE_END.search(other.text):
                break
    return None


def _one_or_many(stretches: list[Filling], at: int) -> Filling:
    written = stretches[at].written
    forms = [form.strip() for form in written[1:-1].split("|")]
    number = _number_beside(stretches, at)
    if len(forms) == 2 and number is not None:
        return Filling(forms[0] if abs(number) == 1 else forms[1], written)
    problem = "has no number in its sentence" if len(forms) == 2 else "has over two forms"
    fix = "Write the singular and the plural beside a number, as in {price} {coin|coins}."
    return Filling(written, written, slip=Unfillable(problem, fix))


def fillings(words: str, glossary: Glossary) -> list[Filling]:
    """All of the words, in order."""
    stretches = list(_stretches(words, glossary))
    return [
        _one_or_many(stretches, at) if "|" in one.written else one
        for at, one in enumerate(stretches)
    ]


def as_printed(stretches: list[Filling]) -> str:
    return "".join(one.text for one in stretches)


def note_on(filling: Filling) -> str:
    """It completes "The words of X"."""
    assert filling.slip
    return (
        f"have {filling.written}, which {filling.slip.problem}, so it is shown as it is written. "
        f"{filling.slip.fix}"
    )
