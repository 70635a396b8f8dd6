"""Goals with slow candidates. Each function writes its files here, and gives the goal's path."""

from tests.helpers import ROOT, goal

FAULTS = ROOT / "tests" / "faults" / "search"
_RICH_RING = """
board = { squares = 40, overshoot = "wrap" }
money = { start = 1000000000, pass_start = 1000003 }
square = [{ at = 7, money = -3500011 }]
portal = [{ from = 3, to = 9 }]
"""


def many_nodes(count=500):
    lines = [
        "[flowchart]",
        'die = "d100"',
        'start = "N0"',
        f'endings = ["N{count}"]',
        "[flowchart.nodes]",
    ]
    for i in range(count):
        arrows = {"1-30": i + 1, "31-60": i * 7 % count, "61-100": i * 13 % count}
        lines += [f'N{i}."{results}" = "N{to}"' for results, to in arrows.items()]
    goals = "goals = { moves = 700, moves_sd.max = 1 }"
    return goal(f'{goals}\nvary."flowchart.nodes" = "ranges"', "\n".join(lines))


def repair_out_of_reach():
    goals = "goals = { bankrupt.max = 0.5, 'long_run.9'.min = 0.9 }"
    return goal(f"{goals}\nrepair.allow = ['move']", _RICH_RING)


def slow_and_hopeless():
    text = (FAULTS / "large_amounts.toml").read_text().partition("\n")[2]
    return goal(
        text.replace("[goals]", "[goals]\nmoves_sd.max = 1"), FAULTS / "large_amounts_game.toml"
    )


SLOW = {
    "large amounts": lambda: FAULTS / "large_amounts.toml",
    "large amounts, never met": slow_and_hopeless,
    "a rich repair": lambda: FAULTS / "rich_repair.toml",
    "a repair with a figure out of reach": repair_out_of_reach,
    "a flowchart of 500 nodes": many_nodes,
}
