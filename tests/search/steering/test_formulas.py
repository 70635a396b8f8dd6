"""A formula has one meaning: to a game's rules, to the analyzer, and to the steering."""

import math
import operator
from fractions import Fraction
from random import Random

import autotune
from autotune.metrics.formulas import value_of
from autotune.metrics.goals import Goal
from autotune.process.queries import Combined
from autotune.search.reading import read_problem
from autotune.search.steering.guide import Guide
from autotune.search.strategies.walker import Walker
from tests.helpers import close, game

NUMBERS = ["0.1", "0.2", "0.3", "0.7", "1.1", "3", "1000.1", "1000"]
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
STEPS = {"//": operator.floordiv, "%": operator.mod}
STEPS |= {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
STEPS |= {"==": operator.eq, "!=": operator.ne}


def some_case(random):
    """Its text, its Formula, and its value in fractions. Floats alone would get many wrong."""
    a, b = random.choices(NUMBERS, k=2)
    sign = random.choice(list(ARITHMETIC))
    step = random.choice(list(STEPS))
    left = ARITHMETIC[sign](Fraction(a), Fraction(b))
    right = left + random.choice([0, 0, Fraction("0.01")])
    if step in ("//", "%"):
        right = Fraction("0.1")
    text = f"({a} {sign} {b}) {step} ({float(right)})"
    formula = Combined(step, (Combined(sign, (float(a), float(b))), float(right)))
    if step not in ("//", "%"):
        text = f"1 if {text} else 0"
    in_floats = STEPS[step](ARITHMETIC[sign](float(a), float(b)), float(right))
    return text, formula, float(STEPS[step](left, right)), in_floats


def test_all_three_agree_with_fractions():
    random = Random(0)
    texts, formulas, values, in_floats = zip(*(some_case(random) for _ in range(150)), strict=True)
    expected = close(list(values), abs=1e-9)
    assert sum(abs(a - b) > 1e-3 for a, b in zip(values, in_floats, strict=True)) > 15

    assert [value_of(formula, {}) for formula in formulas] == expected

    turn = "".join(f"tally('t{n}', {text})\n" for n, text in enumerate(texts)) + "roll(2)\nwin()"
    names = [f"total.t{n}" for n in range(len(texts))]
    by_the_rules = autotune.analyze(game({"rules": {"turn": turn}}), names).metrics
    assert list(by_the_rules.values()) == expected

    goal = {"goals": {"moves": {"min": 1}}, "place": {"holes": 1}}
    space = read_problem(goal, "", game("board.squares = 8")).space
    free = [Goal("", -math.inf, math.inf, 0, "")] * len(formulas)
    walker = Walker(Guide(space.shapes.of(()), free, formulas), [])
    assert walker.rough(space.draw(random)).tolist() == expected


def test_large_whole_numbers_keep_all_their_digits():
    assert not value_of(Combined("==", (10**13 + 1, 10**13)), {})
    assert value_of(Combined("floor", (10**13 + 1.25,)), {}) == 10**13 + 1
