"""The shortest board among all placings of three portals, beside PAYNT, which also proves it."""

import logging
import math
import tempfile
import time
from pathlib import Path
from statistics import median

from autotune.formats.load import read_game
from autotune.search.reading import read_problem
from benchmarks.measure import agree, search, versus

_SQUARES = 60
# The first square that each end may have. Two ladders, and a snake.
_PORTALS = ((2, 26), (18, 42), (50, 34))


def _sketch(choices):
    lines = ["dtmc"]
    for number, ends in enumerate(_PORTALS):
        for name, first in zip("ft", ends, strict=True):
            squares = ",".join(map(str, range(first, first + choices)))
            lines.append(f"hole int {name}{number} in {{{squares}}};")
    rolls = " + ".join(
        f"1/6 : (s'=s+{roll} > {_SQUARES} ? s : s+{roll}) & (landed'=true)" for roll in range(1, 7)
    )
    lines += ["module game", f"s : [1..{_SQUARES}] init 1;", "landed : bool init false;"]
    lines.append(f"[roll] !landed & s < {_SQUARES} -> {rolls};")
    # A square asks only about its own portal, which keeps PAYNT's quotient small.
    mouths = [f"s >= {first} & s < {first + choices}" for first, _ in _PORTALS]
    for number, near in enumerate(mouths):
        ride = f"(s'=s = f{number} ? t{number} : s) & (landed'=false)"
        lines.append(f"[] landed & {near} -> {ride};")
    lines.append(f"[] landed & !({' | '.join(mouths)}) -> (landed'=false);")
    lines += [f"[] !landed & s = {_SQUARES} -> true;", "endmodule"]
    return "\n".join([*lines, 'rewards "moves"', "[roll] true : 1;", "endrewards"])


def _with_paynt(choices):
    import paynt.api
    import paynt.parser.sketch

    logging.getLogger("paynt").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder:
        sketch = Path(folder, "sketch.templ")
        goal = Path(folder, "sketch.props")
        sketch.write_text(_sketch(choices))
        goal.write_text(f'R{{"moves"}}min=? [F s={_SQUARES}]')
        began = time.perf_counter()
        family, task = paynt.parser.sketch.Sketch.load_sketch(str(sketch), str(goal))
        found = paynt.api.get_synthesizer(family, task).run()
        return found.value, time.perf_counter() - began


def _problem(choices, goal):
    game = {
        "board": {"squares": _SQUARES, "overshoot": "stay"},
        "portal": [{"from": a, "to": b} for a, b in _PORTALS],
    }
    vary = {
        f"portal.{ends[0]}.{name}": [first, first + choices - 1]
        for ends in _PORTALS
        for name, first in zip(("from", "to"), ends, strict=True)
    }
    return read_problem({"goals": {"moves": goal}, "vary": vary}, "", read_game(game, ""))


def synthesis(tiny):
    """Our time is until a run that minimizes first holds PAYNT's answer. We prove nothing."""
    choices = 3 if tiny else 8
    least, theirs = min(
        (_with_paynt(choices) for _ in range(1 if tiny else 2)), key=lambda run: run[1]
    )
    times = []
    for seed in range(1, 2 if tiny else 11):
        seen = []

        def note(trial, progress, seen=seen):
            seen.append((trial.metrics["moves"] or math.inf, progress.seconds))

        search(
            _problem(choices, {"minimize": True}).with_settings(seed=seed),
            trials=None if tiny else 3,
            each=note,
        )
        best, when = min(seen)
        agree(best, least, 1e-4)  # PAYNT's usual precision
        times.append(when)
    yield versus(f"The shortest of {choices**6:,} boards", "PAYNT", median(times), theirs)
