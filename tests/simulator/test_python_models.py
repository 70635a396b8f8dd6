"""A user's own model: honest intervals, failures, and where its code may run."""

import math
import shutil
from contextlib import closing
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import optuna
import pandas as pd
import pytest
from optuna.storages.journal import JournalFileBackend

import autotune
from autotune.core import clock
from autotune.core.files import parse_toml
from autotune.search.collection import Collection
from autotune.search.model_problem import read_model_problem
from autotune.search.run import Run
from autotune.search.strategies.racing import Racing
from autotune.simulator.python.history import counts, refinements
from autotune.simulator.python.sampling import blocks
from autotune.simulator.python.sums import sums_of
from autotune.simulator.python.workers import Workers
from autotune.study.folder import open_study, read_study
from autotune.tuning import quiet_optuna
from tests.helpers import CONFIGS, close, files_in, metrics, write
from tests.services import dask_cluster

pytestmark = pytest.mark.outside
COIN = """
def play(params, rng):
    return {"heads": rng.random() < params["bias"], "cost": params["bias"] + rng.normal(0, 0.1)}
"""
FAIR = "vary.bias = [0.0, 1.0]\ngoals.heads = {target = 0.3, within = 0.05}\nrun.boards = 2"
# Ten squares, a d6, and a snake from 8 to 2 that bites with some chance.
BOARD = """
from functools import cache
import numpy as np

@cache
def over_within(chance):
    steps = sum(np.eye(10, k=roll) for roll in range(1, 7)) / 6
    steps[:, 2] += chance * steps[:, 8]
    steps[:, 8] *= 1 - chance
    return np.array([1 - np.linalg.matrix_power(steps, moves)[1].sum() for moves in range(40)])

def play(params, rng, games):
    return {"moves": over_within(params["chance"]).searchsorted(rng.random(games))}
"""


def model(code, text=FAIR):
    write("duel.py", code)
    return write("goal.toml", f'model = "duel.py:play"\n{text}')


def trials():
    return pd.read_csv("studies/goal/trials.csv")


def test_a_model_is_tuned_and_confirmed(cli):
    ran = cli("run", model(COIN), "--json")
    [goal] = ran.json["goals"]
    assert ran.status == 0
    assert 0.25 <= goal["interval"][0] < goal["value"] < goal["interval"][1] <= 0.35
    table = trials()
    assert table.met.sum() == 2 and table.confirmed[table.met].all()
    assert table.bias[table.met].between(0.25, 0.35).all()
    assert table.games[table.bias > 0.7].max() <= 64 < 400 <= table.games[table.met].min()
    assert "95%" in Path("studies/goal/report.html").read_text().partition("<script>")[0]
    storage = optuna.storages.JournalStorage(JournalFileBackend("studies/goal/optuna.journal"))
    assert optuna.load_study(study_name="autotune", storage=storage).best_trial.user_attrs["met"]


def test_a_second_run_tries_others_and_changed_code_starts_afresh():
    autotune.tune(model(COIN), jobs=1)
    assert len(autotune.tune("goal.toml", jobs=1).boards) == 4
    table = trials()
    assert not table.duplicated(["bias", "games", "heads"]).any()
    assert table.bias[table.met].is_unique
    assert "moved" in autotune.tune(model(COIN + "# changed"), jobs=1).notes[0]
    assert Path("studies/goal.1/model.py").read_text() == COIN


def test_the_cores_and_a_cluster_change_nothing(tmp_path):
    goal = model(COIN)
    with dask_cluster(tmp_path) as (address, _):
        ways = [{"jobs": 1}, {"jobs": 3}, {"scheduler": address}]
        studies = [autotune.tune(goal, out=f"s{i}", **way).study for i, way in enumerate(ways)]
    assert len({(study / "trials.csv").read_text() for study in studies}) == 1


def test_candidates_share_their_random_numbers_but_a_confirmation_does_not():
    code = "def play(params, rng): return {'luck': rng.random(), 'x': params['x']}"
    autotune.tune(model(code, "vary.x = [2, 9]\ngoals.x = 5\nrun.games = 4096"), jobs=1)
    table = trials()
    assert len(table) == 8
    assert table.luck[table.games == 32].nunique() == 1 < table.luck.nunique()


@cache
def exact_moves(chance):
    return metrics(f"board.squares = 10\nportal = {{from = 8, to = 2, chance = {chance}}}", "moves")


@pytest.mark.parametrize("reachable", [True, False], ids=["a narrow goal", "one just out of reach"])
def test_met_is_false_in_no_more_than_5_of_100_runs(reachable):
    # Out of reach, every candidate misses by far less than the noise, so luck alone can pass it.
    low, high = exact_moves(0.3) if reachable else 0, exact_moves(0.7)
    chances, games = ("min = 0, max = 1", 8192) if reachable else ("min = 0.701, max = 0.706", 512)
    text = f"vary.chance = {{{chances}, step = 0.001}}\ngoals.moves = {{min = {low}, max = {high}}}"
    path = model(BOARD, f"{text}\nrun = {{boards = 1, games = {games}}}")
    problem = read_model_problem(parse_toml(path.read_text(), path), str(path))
    claims = []
    with closing(Workers(problem.game.source, 1)) as workers, quiet_optuna():
        for seed in range(100):
            with open_study(Path(str(seed)), problem.copies(), []) as study, clock.running(60) as t:
                seeded = problem.with_settings(seed=seed)
                racing = Racing(seeded, Collection([], problem.objective, 1), t, workers)
                list(Run(seeded, racing, study, t).trials(60))
            claims += [exact_moves(trial.params["chance"]) for trial in study.trials if trial.met]
    assert sum(not low <= moves <= high for moves in claims) <= 5
    assert len(claims) >= 90 * reachable


@pytest.mark.parametrize("seed", [1, 2, 5])
def test_minimizing_goes_up_to_the_bounds(seed):
    goals = "goals = {heads.min = 0.42, cost.minimize = true}"
    result = autotune.tune(
        model(COIN, f"vary.bias = {{min = 0, max = 1, step = 0.05}}\n{goals}"), seed=seed
    )
    assert result.met and "bias = 0.45" in result.best.read_text()


def test_a_goal_narrower_than_its_interval_is_not_met(cli):
    text = "params.bias = 0.5\ngoals.heads = {target = 0.5, within = 0.01}\nrun.games = 1000"
    ran = cli("run", model(COIN, text))
    assert ran.status == 1 and "only if all of its interval fits" in ran.out


@pytest.mark.parametrize("sampler", ["tpe", "random"])
def test_optunas_samplers(sampler):
    assert autotune.tune(model(COIN, FAIR + "\nrun.games = 4096"), sampler=sampler, jobs=1).met


FAULTS = {
    "raise KeyError('oops')": "KeyError: 'oops'",
    "return {'x': float('nan')}": "is NaN",
    "while True: pass": "line 4 in play",
    "os._exit(3)": "status 3",
    "return 7": "Give figures by name",
    "return {'x': 'seven'}": "needs one number",
    "return {'x': 2, 'y': 1} if rng.random() < 0.5 else {'x': 2}": "only some games gave y",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_one_trial_and_the_study_goes_on(cli, fault):
    code = f"import os\ndef play(params, rng):\n  if params['x'] == 2:\n    {fault}\n  print(1)\n"
    text = "vary.x = [2, 5]\ngoals.x.min = 5\nrun.timeout = 1"
    ran = cli("run", model(f"{code}  return params", text), "--json", "--jobs", 1)
    assert ran.json["met"] and ran.json["trials"] == 4
    [kept] = Path("studies/goal/failures").iterdir()
    assert FAULTS[fault] in kept.read_text()
    states = [
        trial.state.name for trial in read_study(Path("studies/goal")).journal.optuna_trials()
    ]
    assert sorted(states) == ["COMPLETE"] * 3 + ["FAIL"]


def test_a_model_that_always_fails_stops_the_run_early(cli):
    ran = cli("run", model("def play(params, rng):\n    return 1 / 0"))
    assert ran.status == 2 and "return 1 / 0" in ran.err
    assert len(trials()) == 15


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        (COIN, "params.bias = 0.5\ngoals.head = 0.5", "goals.head: the model gives no figure"),
        (COIN.replace("def play", "def plays"), FAIR, "Did you mean `plays`"),
        ("def play(:", FAIR, "SyntaxError"),
        (COIN, FAIR + "\nplace.holes = 1", "no board"),
        (COIN, FAIR + "\ngame = 'x.toml'", "can't go with"),
        (COIN, FAIR + "\nparams.list = {file = 'gone.txt'}", "params.list: there is no file"),
        ("", FAIR + "\nparams.list = {file = 'duel.py'}", "duel.py is empty"),
    ],
)
def test_bad_input_writes_nothing(cli, code, text, words):
    ran = cli("run", model(code, text))
    assert ran.status == 2 and words in ran.err
    assert not Path("studies").exists()


def test_nothing_else_runs_the_code(cli):
    mark = Path("ran").resolve()
    study = autotune.tune(model(f"open({str(mark)!r}, 'w').close()\n{COIN}"), jobs=1).study
    mark.unlink()
    moved = Path(shutil.move(study, "moved"))
    assert cli("report", moved).status == 0
    for command in ("analyze", "simulate", "draw", "explain"):
        assert cli(command, moved / "best.toml").status == 2
    assert not mark.exists()
    board = next((moved / "boards").iterdir())
    ran = cli("analyze", board, "--goal", "goal.toml", "--run-code", "--games", 20_000)
    assert ran.status == 0 and mark.exists()


def test_a_model_with_its_own_space_and_files():
    code = """
from autotune import Model

def swap(params, rng):
    order, (i, j) = list(params["order"]), rng.integers(6, size=2)
    order[i], order[j] = order[j], order[i]
    return {"order": order}

def count(params, rng):
    return {"misplaced": sum(a != int(b) for a, b in zip(params["order"], params["want"].split()))}

play = Model(
    count,
    exact=True,
    draw=lambda params, rng: {"order": rng.permutation(6)},
    move=swap,
    files=lambda params: {"order.txt": str(params["order"]), "../out.txt": "", "best.toml": ""},
)"""
    write("want.txt", "5 3 1 0 2 4")
    text = "params.want = {file = 'want.txt'}\ngoals.misplaced.max = 0\nrun.boards = 1"
    result = autotune.tune(model(code, text), jobs=1)
    assert result.met and result.trials < 360  # half of all the orders
    assert files_in(result.study)[Path("order.txt")] == b"[5, 3, 1, 0, 2, 4]"
    assert result.best.read_text() and not Path("studies/out.txt").exists()


def pig_first_player_wins(head_start):
    """Both hold at 20, so each one's turns to reach 100 are a chain of their own."""

    @cache
    def gains(points, need):
        if points >= min(need, 20):
            return np.eye(26)[points]
        return (np.eye(26)[0] + sum(gains(points + roll, need) for roll in range(2, 7))) / 6

    def unfinished(start):
        at = np.eye(100)[start]
        for _ in range(200):
            yield at.sum()
            at = sum(np.pad(at[n] * gains(0, 100 - n), (n, 100))[:100] for n in range(100))

    first, second = (np.array(list(unfinished(start))) for start in (0, head_start))
    return -np.diff(first) @ second[:-1]


def test_pig_is_made_fair():
    result = autotune.tune(CONFIGS / "pig.toml")
    head_start = parse_toml(result.best.read_text(), "")["params"]["head_start"]
    assert result.met
    assert pig_first_player_wins(head_start) == pytest.approx(0.5, abs=0.01)
    assert pig_first_player_wins(0) > 0.53


def test_refinement_of_a_score_history():
    history = [(2, 0), (2, 2), (2, 2), (3, 2), (3, 5), (5, 5), (5, 5), (5, 6)]
    found = counts(history)
    assert found == {"attempts": 8, "scoring_attempts": 6, "lead_changes": 2}
    assert refinements(found) == close({"refinement": 2**0.5 / 8, "scoring_refinement": 6**0.5 / 8})
    assert refinements(counts([0, 0, 1, 1])) == {"scoring_refinement": 0.25}


def test_sums_merge_to_the_figures_of_all_the_games():
    values = np.random.default_rng(1).integers(0, 9, 5000) + 10**9
    parts = [sums_of({"x": values[b.start : b.stop]}, len(b)) for b in blocks(0, 5000)]
    found = sum(parts[1:], parts[0]).estimates(lambda means: {}, 2)["x"]
    mean = Fraction(int(values.sum()), 5000)
    error = math.sqrt(sum((int(value) - mean) ** 2 for value in values) / 4999 / 5000)
    assert (found.value, found.interval.high - found.value) == close((float(mean), 2 * error), 1e-5)


def test_the_interval_of_a_derived_figure_covers_the_truth():
    rng, hits = np.random.default_rng(1), 0
    for _ in range(400):
        length = rng.poisson(30, 200)
        sums = sums_of({"attempts": length, "lead_changes": rng.binomial(length, 0.2)}, 200)
        found = sums.estimates(refinements, 1.96)["refinement"]
        hits += found.interval.low <= 6**0.5 / 30 <= found.interval.high
    assert 366 <= hits <= 392  # 380, give or take three standard errors
