"""Programs are checked by a plain machine that reads the CSV, as a person at a board would."""

import csv
import operator
import re

import pytest

import autotune
from tests.helpers import CONFIGS, write

FUNCTIONS = {
    "multiply": (operator.mul, 3),
    "add": (operator.add, 3),
    "maximum": (max, 6),
    "multiply_mod_6": (lambda a, b: a * b % 6, 6),
}


def program_in(study):
    _, *rows = csv.reader((study / "program.csv").read_text().splitlines())
    return {(int(c), int(h)): (int(new_c), int(new_h), step) for c, h, new_c, new_h, step in rows}


def compute(program, a, b):
    houses, at, cash = [0, a, *[0] * 37, b], 0, 0
    for _ in range(36):
        cash, houses[at], step = program[cash, houses[at]]
        assert 0 <= cash <= 20 and 0 <= houses[at] <= 5
        at = (at + {"forward": 1, "back": -1, "stay": 0}[step]) % 40
    return houses[0]


def computes(study, function, inputs):
    program, every = program_in(study), range(inputs)
    return all(compute(program, a, b) == function(a, b) for a in every for b in every)


@pytest.mark.parametrize(
    ("name", "seed"), [*(("multiply", seed) for seed in range(2, 11)), *((n, 1) for n in FUNCTIONS)]
)
def test_each_function_is_computed(name, seed):
    result = autotune.tune(CONFIGS / f"{name}.toml", seed=seed, jobs=1)
    assert result.met and computes(result.study, *FUNCTIONS[name])


def test_fewer_rules():
    result = autotune.tune(CONFIGS / "fewest_rules.toml", trials=7)
    assert computes(result.study, operator.mul, 3)
    assert len(program_in(result.study)) == result.metrics["rules_used"] <= 12


def test_a_replay(cli):
    rules = "[[0, 0, 3, 0, 'back'], [3, 5, 1, 2, 'forward'], [1, 0, 1, 4, 'stay']]"
    game = write("g.toml", f"model = 'monopoly_computer'\nparams.program = {rules}")
    assert cli("simulate", game, "--show", "--input", "1,5").out.splitlines() == [
        "Put 1 house on Mediterranean Avenue and a hotel on Boardwalk.",
        "Clear every other square, and stand on Go with $0.",
        "1. On Go, with $0 and no houses here: take $3, step back to Boardwalk.",
        "2. On Boardwalk, with $3 and a hotel here: leave 2 houses here, pay $2, "
        "step forward to Go.",
        "3. On Go, with $1 and no houses here: leave 4 houses here, stay.",
        "4. On Go, with $1 and 4 houses here: stay, and nothing changes any more.",
        "After 36 steps Go has 4 houses: the answer is 4.",
    ]
    assert cli("simulate", game, "--show", "--input", "1,6").status == 2


def test_the_ring_has_forty_named_squares(cli):
    text = "model = 'monopoly_computer'\nparams = {steps = 40, program = [[0, 0, 0, 0, 'forward']]}"
    told = cli("simulate", write("g.toml", text), "--input", "0,0").out
    names = re.findall(r"step forward to (.*)\.", told)
    assert [names[i - 1] for i in (10, 20, 30, 39, 40)] == [
        "Jail",
        "Free Parking",
        "Go To Jail",
        "Boardwalk",
        "Go",
    ]


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ("cases = [[2, 3, 6]]", "6 in [2, 3, 6] is out of range"),
        ("cases = [[1, 1, 1], [1, 1, 2]]", "two rows begin with [1, 1]"),
        ("cases = [1, 2, 3]", "[a, b, result]"),
        ("program = [[0, 0, 1, 1, 'forwards']]", "Did you mean `forward`"),
    ],
)
def test_bad_parameters(cli, params, words):
    text = f"model = 'monopoly_computer'\ngoals.cases_wrong = 0\nparams.{params}"
    ran = cli("run", write("goal.toml", text))
    assert ran.status == 2 and words in ran.err
