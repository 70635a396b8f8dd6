"""A Turing machine on a Monopoly board: the squares are its tape, and the cash is its state.

A program is a list of rules [cash, houses here, new cash, new houses, step]. Where it has no rule,
nothing changes. The inputs stand on Mediterranean Avenue and Boardwalk, and the output on Go.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from autotune.core.arrays import Ints
from autotune.core.errors import InputError
from autotune.core.section import Section, parts_of, shown
from autotune.core.words import counted
from autotune.models.kernels import computer
from autotune.models.kernels.computer import HOTEL, MOST_CASH, SITUATIONS, SQUARES
from autotune.models.model import Model, Params

Goals = Mapping[str, tuple[float, float, int]]
DEFAULTS: Params = {
    "cases": [[a, b, a * b] for a in range(3) for b in range(3)],
    "steps": 36,
    "program": [],
}
_STEPS = {"stay": computer.STAY, "forward": computer.FORWARD, "back": computer.BACK}
_WAYS = {squares: word for word, squares in _STEPS.items()}
_NAMES = """Go, Mediterranean Avenue, Community Chest, Baltic Avenue, Income Tax, Reading Railroad,
    Oriental Avenue, Chance, Vermont Avenue, Connecticut Avenue, Jail, St. Charles Place,
    Electric Company, States Avenue, Virginia Avenue, Pennsylvania Railroad, St. James Place,
    Community Chest, Tennessee Avenue, New York Avenue, Free Parking, Kentucky Avenue, Chance,
    Indiana Avenue, Illinois Avenue, B. & O. Railroad, Atlantic Avenue, Ventnor Avenue, Water Works,
    Marvin Gardens, Go To Jail, Pacific Avenue, North Carolina Avenue, Community Chest,
    Pennsylvania Avenue, Short Line, Chance, Park Place, Luxury Tax, Boardwalk"""
_RESTARTS = 20
_RULE_COSTS = (0.04, 0.07, 0.1)  # a high cost suits only a program that is short already


def _rows(given: Section, key: str, highs: tuple[int, ...], form: str, more: int = 0) -> None:
    rows = given.value(key)
    for row in rows if isinstance(rows, list) else [rows]:
        if not isinstance(row, list) or len(row) != len(highs) + more:
            given.fail(key, f"{shown(row)} has the wrong form.", f"Write each as {form}.")
        for value, high in zip(row, highs, strict=False):
            if type(value) is not int or not 0 <= value <= high:
                fix = f"Houses go from 0 to {HOTEL} (a hotel), and cash from 0 to {MOST_CASH}."
                given.fail(key, f"{shown(value)} in {shown(row)} is out of range.", fix)
    starts = [row[:2] for row in rows]
    for start in starts:
        if starts.count(start) > 1:
            given.fail(key, f"two rows begin with {shown(start)}.", "Keep one.")


def check(params: Params) -> None:
    given = Section(params, "")
    given.whole("steps", low=1, high=1000)
    _rows(given, "cases", (HOTEL,) * 3, "[a, b, result]")
    if not params["cases"]:
        given.fail("cases", "there are no cases.", "Add some, as in [[2, 2, 4], [1, 2, 2]].")
    form = '[cash, houses, new cash, new houses, "forward"]'
    _rows(given, "program", (MOST_CASH, HOTEL) * 2, form, more=1)
    for rule in params["program"]:
        Section({"program": rule[-1]}, "").choice("program", _STEPS)


def _rules(params: Params) -> Ints:
    rules = np.arange(SITUATIONS)
    for cash, houses, new_cash, new_houses, step in params["program"]:
        rules[8 * cash + houses] = 8 * new_cash + new_houses + 256 * _STEPS[step]
    return rules


def _rule(rules: Ints, situation: int) -> list[Any]:
    way, after = divmod(int(rules[situation]), 256)
    return [*divmod(situation, 8), *divmod(after, 8), _WAYS[way]]


def _run(params: Params, rules: Ints, a: int, b: int) -> tuple[int, list[int]]:
    """The houses on Go at the end, and the situation at each step until the machine rests."""
    ring = np.zeros(SQUARES, np.uint8)
    trail = np.zeros(int(params["steps"]), np.int64)
    length = computer.run(rules, a, b, ring, trail)
    return int(ring[0]), trail[:length].tolist()


def _used(params: Params, rules: Ints) -> list[int]:
    return sorted({each for a, b, _ in params["cases"] for each in _run(params, rules, a, b)[1]})


def play(params: Params, rng: np.random.Generator) -> dict[str, int]:
    rules = _rules(params)
    cases = params["cases"]
    right = sum(_run(params, rules, a, b)[0] == result for a, b, result in cases)
    used = len(_used(params, rules))
    return {"cases_right": right, "cases_wrong": len(cases) - right, "rules_used": used}


def search(
    params: Params, rng: np.random.Generator, goals: Goals, afresh: bool
) -> tuple[Ints, int]:
    """Anneal until every case is right, and then for fewer rules if the goals ask for that."""
    cases = np.array(params["cases"])
    rules = _rules(params)
    tries = 0
    seed = rng.integers(2**63, size=1, dtype=np.uint64)
    work = computer.new_work(len(cases), int(params["steps"]))
    for restart in range(_RESTARTS):
        budget = 16 * len(cases) ** 2 * (1 + restart // 4)
        wrong, more = computer.anneal(seed, cases, rules, afresh, SITUATIONS, 0.0, budget, work)
        tries += more
        if not wrong:
            break
    _, most, push = goals.get("rules_used", (0, SITUATIONS, 0))
    most = 0 if push < 0 else int(min(max(most, 0), SITUATIONS))
    for cost in _RULE_COSTS if most < SITUATIONS else ():
        tries += computer.anneal(seed, cases, rules, False, most, cost, 60_000, work)[1]
    return rules, tries


def proposal(params: Params, rules: Ints, tries: int) -> Params:
    return {
        "program": [_rule(rules, each) for each in _used(params, rules)],
        "candidates_scored": tries,
    }


def draw(params: Params, rng: np.random.Generator, goals: Goals) -> Params:
    return proposal(params, *search(params, rng, goals, afresh=True))


def move(params: Params, rng: np.random.Generator, goals: Goals) -> Params:
    """Without a wish for fewer rules, a program that is right has nowhere to go."""
    return proposal(params, *search(params, rng, goals, afresh="rules_used" not in goals))


def _houses(count: int) -> str:
    return "a hotel" if count == HOTEL else counted(count, "house") if count else "no houses"


def show(params: Params, rng: np.random.Generator, given: str | None) -> Iterator[str]:
    inputs = parts_of(given) if given is not None else list(map(str, params["cases"][-1][:2]))
    if len(inputs) != 2 or not set(inputs) <= set("012345"):
        fix = f"Give two numbers of houses from 0 to {HOTEL}, as in --input 2,1."
        raise InputError("", "--input", f"{shown(given)} is no input.", fix)
    (a, b) = map(int, inputs)
    rules = _rules(params)
    at = 0
    result, trail = _run(params, rules, a, b)
    names = [name.strip() for name in _NAMES.split(",")]
    yield f"Put {_houses(a)} on {names[1]} and {_houses(b)} on {names[-1]}."
    yield "Clear every other square, and stand on Go with $0."
    for number, situation in enumerate(trail, 1):
        cash, houses, new_cash, new_houses, step = _rule(rules, situation)
        change = new_cash - cash
        here = names[at]
        at = (at + _STEPS[step]) % SQUARES
        deeds = []
        if new_houses != houses:
            deeds.append(f"leave {_houses(new_houses)} here")
        if change:
            deeds.append(f"{'take' if change > 0 else 'pay'} ${abs(change)}")
        deeds.append("stay" if step == "stay" else f"step {step} to {names[at]}")
        told = "stay, and nothing changes any more" if deeds == ["stay"] else ", ".join(deeds)
        yield f"{number}. On {here}, with ${cash} and {_houses(houses)} here: {told}."
    yield f"After {params['steps']} steps Go has {_houses(result)}: the answer is {result}."


def files(params: Params) -> dict[str, str]:
    rows = [["cash", "houses here", "new cash", "new houses", "step"], *params["program"]]
    return {"program.csv": "".join(",".join(map(str, row)) + "\n" for row in rows)}


MODEL = Model(
    play, defaults=DEFAULTS, check=check, exact=True, draw=draw, move=move, show=show, files=files
)
