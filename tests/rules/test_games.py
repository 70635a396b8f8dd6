"""Games of rules from end to end: known values, every command, and the search."""

import json
import tomllib
from fractions import Fraction
from math import comb
from pathlib import Path
from random import Random

import numpy as np
import pytest

import autotune
from autotune.core.estimate import Basis
from autotune.metrics.goals import goals_of
from autotune.process.positions import Playable
from autotune.process.queries import MOVES
from autotune.search.reading import read_problem
from autotune.search.strategies.bursts import Bursts
from autotune.search.strategies.walker import Walker
from autotune.simulator.machine_records import MachineRecords
from autotune.simulator.records import Deal
from tests.helpers import CONFIGS, GAMES, REFERENCE, close, game, goal, metrics, peer, write
from tests.plain_rules import Fault, Plain, random_rules
from tests.shipped import GOALS_OF_RULES

EXPECTED = json.loads((REFERENCE / "expected_rules.json").read_text())


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["game"])
def test_the_reference_games(cli, case):
    found = cli("analyze", REFERENCE / case["game"], "--json").json
    assert {name: found["metrics"][name] for name in case["metrics"]} == close(case["metrics"])
    assert not found["notes"]


def test_fractions():
    def exact(name, *names):
        return list(autotune.analyze(GAMES / f"{name}.toml", names, exact=True).exact.values())

    assert exact("sword", "turns") == ["10303/63"]
    assert exact("death_saves", "wins") == [str(Fraction("0.595125"))]
    lasts, pulls = Fraction(1), Fraction()
    for pull in range(1, 91):
        pulls, lasts = (
            pulls + lasts,
            lasts * max(1 - Fraction(3, 500) - Fraction(3, 50) * max(0, pull - 73), 0),
        )
    assert exact("pity", "turns", "final.pulls", "per_turn.gems") == [str(pulls), str(pulls), "160"]
    assert Fraction(*exact("risk", "wins")) == close(0.567592872135)


def counted(turn, times):
    return {"counters": {"n": 0}, "rules": {"turn": f"{turn}\nn += 1\nif n == {times}:\n    end()"}}


@pytest.mark.parametrize(("won", "lost"), [(1, 0), (2, -1), (0, -3), (0.5, 0.1)])
def test_a_tally_is_binomial(won, lost):
    rules = game(counted(f"tally('net', {won} if chance(0.3) else {lost})", 20))
    frame = autotune.table(rules, "total.net")
    wins = np.rint((frame["net"] - 20 * lost) / (won - lost)).astype(int)
    assert list(frame["chance"]) == close([comb(20, k) * 0.3**k * 0.7 ** (20 - k) for k in wins])
    assert frame["chance"].sum() > 1 - 1e-6
    found = autotune.analyze(
        rules, ["total_percentile.net.50", "total_percentile.net.100", "turns_sd"]
    )
    assert list(found.metrics.values()) == close([6 * won + 14 * lost, 20 * won, 0])


@pytest.mark.parametrize(
    ("turn", "median"),
    [
        ("if chance(1e-7): tally('x')\nif chance(1e-8): end()", 7),  # geometric, with 1 in 11
        ("tally('x', -2)\nif roll(6) == 6: end()", -8),
        ("tally('x', roll([-1, 1]))\nif chance(0.1): end()", 0),
    ],
)
def test_the_median_of_a_tally_with_no_bound(turn, median):
    assert metrics({"rules": {"turn": turn}}, "total_percentile.x.50") == median


def test_the_tables_of_counters():
    rules = game(counted("sixes += roll(6) == 6", 3) | {"counters": {"n": 0, "sixes": 0}})
    assert list(autotune.table(rules, "final.sixes")["chance"] * 216) == close([125, 75, 15, 1])
    assert list(autotune.table(rules, "timeline.4")["sixes"] * 6) == close([0, 1, 2, 3, 3])
    assert autotune.analyze(rules, ["final.sixes"], start="n=2, sixes=4").metrics == close(
        {"final.sixes": 25 / 6}
    )


def test_a_game_that_may_never_end():
    turn = "if stuck == 0:\n    stuck = roll(3)\nelse:\n    roll(2)\nif stuck == 1:\n    win()"
    analysis = autotune.analyze(game({"counters": {"stuck": 0}, "rules": {"turn": turn}}))
    found = analysis.metrics
    assert [found[name] for name in ("wins", "never_ends", "final.stuck")] == close(
        [1 / 3, 2 / 3, 1]
    )
    assert found["turns"] is found["turns_percentile.50"] is None
    assert any("never end: from roll(2) (stuck 2)" in note for note in analysis.notes)


# Nothing bounds `pulls`, so the positions never run out. The length is geometric.
ENDLESS_COUNTER = """
numbers.rate = 0.1
counters = { pulls = 0, side = 0 }
figures.price = "total.gems / turns"
rules.turn = '''
pulls += 1
side = 1 - side
tally("gems", 5)
if chance(rate):
    win()
'''
"""


def test_a_game_too_large_to_solve_is_played(cli):
    write("game.toml", ENDLESS_COUNTER)
    found = cli("analyze", "game.toml", "--games", 50_000, "--json").json
    [note] = found["notes"]
    assert "`pulls`" in note and "sampled, not exact" in note and "50,000 games" in note
    for name, value in {"turns": 10, "turns_sd": 90**0.5, "final.pulls": 10, "price": 5}.items():
        low, high = found["intervals"][name]
        assert abs(found["metrics"][name] - value) <= high - low + 1e-9 < 0.3
    assert "too large to solve" in cli("export", "game.toml", "--to", "dot").err
    table = cli("analyze", "game.toml", "--table", "total.gems", "--csv")
    assert (
        table.out.startswith("gems,chance,at_most,chance low,chance high\n5,0.")
        and "sampled" in table.err
    )


def test_the_cores_dont_change_the_games():
    rules = Playable(game(ENDLESS_COUNTER).program)
    totals = [MachineRecords(rules, Deal(5_000, 7, jobs)).totals(MOVES) for jobs in (1, 3)]
    assert np.array_equal(*totals) and totals[0].std() > 5


def test_a_played_game_is_tuned_and_confirmed():
    path = goal(
        (
            "goals.turns = { target = 20, within = 0.5 }\n"
            "vary.'numbers.rate' = { min = 0.01, max = 0.3, step = 0.01 }\n"
            "run.boards = 1"
        ),
        ENDLESS_COUNTER,
    )
    result = autotune.tune(path)
    assert result.met and tomllib.loads(result.best.read_text())["numbers"]["rate"] == 0.05
    assert result.goals[0].interval and any("fresh seeds" in note for note in result.notes)


@pytest.mark.parametrize("name", GOALS_OF_RULES)
def test_the_shipped_goals_are_met(cli, name):
    assert cli("init", name).status == 0
    assert cli("run", f"configs/{name}.toml").status == 0
    assert (
        cli("analyze", f"studies/{name}/best.toml", "--goal", CONFIGS / f"{name}.toml").status == 0
    )
    assert "The length of a game" in Path(f"studies/{name}/report.html").read_text()
    best = tomllib.loads(Path(f"studies/{name}/best.toml").read_text())
    assert best["rules"] == tomllib.loads((GAMES / f"{name}.toml").read_text())["rules"]


def test_a_list_is_tuned_in_order():
    goals = (
        "[goals]\n"
        "turns = { target = 60, within = 0.3 }\n"
        "turns_sd.max = 48\n"
        "total.gold = { target = 200, within = 2 }\n"
    )
    vary = (
        "[vary]\n"
        "'numbers.success' = { min = 0.2, max = 1, step = 0.05, order = 'falling' }\n"
        "[run]\n"
        "boards = 1"
    )
    result = autotune.tune(goal(goals + vary, GAMES / "sword.toml"))
    success = tomllib.loads(result.best.read_text())["numbers"]["success"]
    assert result.met and success == sorted(success, reverse=True)
    climbs = [1 / success[0]]  # the mean tries from each level to the next
    for chance in success[1:]:
        climbs.append((1 + (1 - chance) * climbs[-1]) / chance)
    assert sum(climbs) == close(result.metrics["turns"])


@pytest.mark.parametrize("seed", range(20))
def test_the_compiled_scorer_agrees_with_python(seed):
    document = random_rules(Random(seed))
    changed = document | {"numbers": document["numbers"] | {"size": 3, "rate": 0.4}}
    try:
        Plain(document).figures()
        expected = Plain(changed).figures()
    except Fault:
        document["rules"] = changed["rules"] = {
            "turn": "tally('x', roll(size))\nif chance(rate): win()"
        }
        expected = Plain(changed).figures()
    goals = {name: {"min": 0} for name in [*expected, "rounds"]}
    vary = {"numbers.size": [2, 3], "numbers.rate": {"choices": [0.29, 0.4]}}
    problem = read_problem({"goals": goals, "vary": vary}, "", game(document))
    candidate = problem.space.own()._replace(indices=(1, 1))
    guide = Bursts(problem, problem.space).guide(candidate)
    rough = (
        Walker(guide, [one.name for one in goals_of(problem.objective)])
        .evaluate(candidate)
        .estimates
    )
    expected["rounds"] = problem.evaluation(candidate).estimates["rounds"].value
    for name, value in expected.items():
        assert rough[name].basis is Basis.ROUGH and rough[name].value == close(
            value, 1e-8, 1e-4 if "_sd" in name else 1e-9
        )


def test_explain_nudges_each_number(cli):
    rows = [
        row.split(",")
        for row in cli("explain", GAMES / "death_saves.toml", "--csv").out.splitlines()
    ]
    effects = {row[0]: float(row[rows[0].index("wins")]) for row in rows[1:]}
    easier = tomllib.loads((GAMES / "death_saves.toml").read_text()) | {
        "numbers": {"difficulty": 9}
    }
    assert effects["change difficulty from 10 to 9"] == close(
        Plain(easier).figures()["wins"] - 0.595125
    )


def test_a_game_is_told_in_its_own_words(cli):
    write(
        "game.toml",
        (
            "counters.n = 0\n"
            "rules.turn = \"n += roll([2])\\ntally('gems', n)\\nif n == 4: lose('Bust')\""
        ),
    )
    assert cli("simulate", "game.toml", "--show").out.splitlines() == [
        "Start    N 0.",
        "Turn 1   Rolls 2; n up 2, to 2; gems +2.",
        "Turn 2   Rolls 2; n up 2, to 4; gems +4.",
        "         The game is over (Bust): the player loses.",
    ]


def test_sweep_and_compare(cli):
    sweep = cli(
        "sweep",
        GAMES / "pity.toml",
        "--vary",
        "numbers.certain_at=1,2",
        "--metric",
        "turns",
        "--csv",
    )
    assert [float(row.split(",")[1]) for row in sweep.out.splitlines()[1:]] == close([1, 1.994])
    write("other.toml", (GAMES / "pity.toml").read_text().replace("160", "100"))
    out = " ".join(cli("compare", GAMES / "pity.toml", "other.toml").out.split())
    assert 'tally("gems", 100) has it' in out and "per_turn.gems 160 100 -60" in out


def test_the_exports(cli):
    write("sword.csv", cli("export", GAMES / "sword.toml", "--to", "csv").out)
    assert metrics(Path("sword.csv"), "moves") == close(10303 / 63)
    write("risk.pm", cli("export", GAMES / "risk.toml", "--to", "prism").out)
    stormpy = peer("stormpy")
    program = stormpy.parse_prism_program("risk.pm")
    asked = stormpy.parse_properties('P=? [F "win"]; R{"losses"}=? [F "win" | "lose"]', program)
    model = stormpy.build_model(program, asked)
    found = [stormpy.model_checking(model, one).get_value(model.initial_states[0]) for one in asked]
    assert found == close([0.567592872135, 7.30779951147], 1e-5)


def test_the_examples(cli):
    listed = [line.split()[0] for line in cli("init", "--list").out.splitlines()[2:]]
    assert {"goal", "pity", "risk", "duel"} <= set(listed)
    for name in listed:
        assert cli("init", name, name).status == 0
        assert list(Path(name, "configs", "games").iterdir())
    assert "Did you mean `pity`" in cli("init", "pitty", "here").err
    assert cli("init", "mine").status == 0 and Path("mine/configs/goal.toml").exists()
