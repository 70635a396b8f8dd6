import tomllib
from itertools import combinations, product
from pathlib import Path

import optuna
import pandas as pd
import pytest
from optuna.storages.journal import JournalFileBackend

import autotune
from tests.helpers import CONFIGS, GAMES, ROOT, close, files_in, goal, metrics
from tests.plain import PlainBoard
from tests.shipped import GOALS_OF_CARDS, GOALS_OF_RULES, GOALS_WITH_CHOICES

PROBLEMS = ROOT / "benchmarks" / "problems"


def stored(folder):
    storage = optuna.storages.JournalStorage(JournalFileBackend(f"{folder}/optuna.journal"))
    return optuna.load_study(study_name=None, storage=storage)


def read(path):
    return tomllib.loads(Path(path).read_text())


def test_the_default_goal_is_met_by_ten_different_boards(cli):
    ran = cli("run", CONFIGS / "goal.toml", "--json")
    assert (ran.status, ran.json["met"], ran.json["best"]) == (0, True, "studies/goal/best.toml")
    boards = [read(path) for path in Path("studies/goal/boards").iterdir()]
    assert len(boards) == 10
    for board in boards:
        plain = PlainBoard(board)
        figures = plain.metrics()
        assert abs(figures["moves"] - 50) <= 0.5
        assert 0.1 - 1e-13 <= figures["black_hole"] <= 0.2
        assert figures["unreachable_squares"] == 0
    assert abs(plain.first_purse(cap=600)[250, 0] - 0.75) <= 0.01
    spots = [{p["from"] for p in b["portal"]} | {s["at"] for s in b["square"]} for b in boards]
    ends = [
        {(p["from"], p["to"] > p["from"]) for p in b["portal"]}
        | {(s["at"], None) for s in b["square"]}
        for b in boards
    ]
    assert all(len(own) == 12 for own in spots)
    assert all(len(a - b) >= 4 for a, b in combinations(ends, 2))
    checked = cli("analyze", "studies/goal/best.toml", "--goal", CONFIGS / "goal.toml", "--json")
    assert checked.status == 0
    assert ran.json["metrics"].items() <= checked.json["metrics"].items()
    trials, study = pd.read_csv("studies/goal/trials.csv"), stored("studies/goal")
    assert len(trials) == len(study.trials) == ran.json["trials"]
    assert study.best_trial.params.items() <= trials.loc[study.best_trial.number].to_dict().items()
    assert study.best_trial.constraints == dict.fromkeys(ran.json["metrics"], 0)
    assert study.best_trial.distributions["holes.1.at"] == optuna.distributions.IntDistribution(
        13, 35
    )


@pytest.mark.parametrize(
    ("name", "seed"),
    list(product(sorted(path.stem for path in PROBLEMS.glob("*.toml")), range(1, 11))),
)
def test_each_benchmark_problem_is_met(name, seed):
    source = PROBLEMS / f"{name}.toml"
    text = source.read_text().replace("game =", "# game =")
    text = text.partition("[run]")[0] + "[run]\nboards = 1"
    assert autotune.tune(goal(text, source.parent / read(source)["game"]), seed=seed).met


def test_a_seed_gives_the_same_boards_on_any_number_of_cores():
    for out, seed, jobs in (("a", 3, 1), ("b", 3, 4), ("c", 4, 4)):
        autotune.tune(CONFIGS / "goal.toml", out=out, seed=seed, jobs=jobs)
    assert files_in("a/boards") == files_in("b/boards") != files_in("c/boards")
    assert Path("a/trials.csv").read_text() == Path("b/trials.csv").read_text()


def test_varied_values_give_the_same_boards_on_two_cores_as_on_one():
    for out, jobs in (("a", 1), ("b", 2)):
        autotune.tune(CONFIGS / "weather.toml", out=out, jobs=jobs)
    assert Path("a/trials.csv").read_text() == Path("b/trials.csv").read_text()


RULES = """[goals]
moves = { target = 40, within = 10 }
[place]
up_portals = {count = [1, 3], length = {min = 2, max = 8, step = 2}, to = "14-35", chance = [0.5,1]}
down_portals = { count = 1, where = "25-35", cost = { choices = [2, 7] } }
holes = { count = 1, where = [26, 27, 34] }
bonuses = { count = 1, amount = { min = 5, max = 20, step = 5 } }
charges = [{ count = 1, amount = 30 }, { count = [0, 1], amount = [1, 5] }]
keep_clear = "2, 30-32"
min_gap = 2
[vary]
"board.overshoot" = { choices = ["stay", "bounce"] }
"portal.16.to" = [9, 12]
[run]
boards = 100
"""


@pytest.mark.parametrize("sampler", ["anneal", "tpe", "nsga2", "random"])
def test_every_board_keeps_the_rules_of_place(sampler):
    from autotune.study.folder import read_study

    board = (GAMES / "space_race.toml").read_text() + "[[portal]]\nfrom = 16\nto = 11"
    result = autotune.tune(goal(RULES, board), sampler=sampler, trials=25, jobs=1)
    study = read_study(result.study)
    assert len(stored(result.study).trials) == 25
    for document in (trial.document(study.game) for trial in study.trials):
        own, *portals = document["portal"]
        mouths = [p["from"] for p in portals] + [s["at"] for s in document["square"]]
        used = [*mouths, *(p["to"] for p in portals), 16, own["to"], 1, 36, 2, 30, 31, 32]
        assert len(set(used)) == len(used)
        assert all(abs(a - b) >= 2 for a, b in combinations([*mouths, 16], 2))
        ups = [p for p in portals if p["to"] > p["from"]]
        (down,) = (p for p in portals if p not in ups)
        assert 1 <= len(ups) <= 3
        assert all(
            p["to"] - p["from"] in (2, 4, 6, 8) and p["to"] >= 14 and p.get("chance", 1) >= 0.5
            for p in ups
        )
        assert down["from"] >= 25 and down["cost"] in (2, 7)
        assert [s["at"] in (26, 27, 34) for s in document["square"] if "hole" in s] == [True]
        first, *others, bonus = sorted(s["money"] for s in document["square"] if "money" in s)
        assert first == -30 and bonus in (5, 10, 15, 20) and all(-5 <= m <= -1 for m in others)
        assert 9 <= own["to"] <= 12 and document["board"]["overshoot"] in ("stay", "bounce")
        assert all(metrics(document, f"reach.{at}") > 0 for at in mouths)


def test_a_board_that_is_just_large_enough_is_filled():
    text = (
        "[goals]\nmoves.min = 1\n[place]\n"
        "up_portals = {count = 5, length = [1, 3], chance = 0.5}\n[run]\nboards = 1"
    )
    best = read(autotune.tune(goal(text, "[board]\nsquares = 12")).best)
    assert sorted(end for p in best["portal"] for end in (p["from"], p["to"])) == list(range(2, 12))


SNAKE = "[board]\nsquares = 12\nstart = 0\novershoot = 'stay'\n[[portal]]\nfrom = 11\nto = 1"


def test_a_small_space_is_searched_in_full_and_none_exists(cli):
    ran = cli(
        "run",
        goal("goals.moves = {target = 8.5, within = 0.1}\nvary.portal.11.to = [1, 10]", SNAKE),
        "--json",
    )
    assert (ran.status, ran.json["boards_scored"], ran.json["trials"]) == (1, 10, 10)
    assert ran.json["metrics"]["moves"] == close(63463 / 7776)
    assert "No board exists" in ran.json["notes"][0]
    assert "down to 8.16139" in ran.json["notes"][-1]


@pytest.mark.parametrize("sampler", ["anneal", "random"])
def test_no_portal_leads_to_its_own_square(sampler):
    text = (
        "goals.moves = {target = 80, within = 0.1}\n[vary]\n"
        "portal.11 = {to = [1, 10], from = [2, 11]}"
    )
    result = autotune.tune(goal(text, SNAKE), sampler=sampler, trials=100)
    trials = pd.read_csv(result.study / "trials.csv")
    assert (trials["portal.11.to"] != trials["portal.11.from"]).all()
    assert result.boards_scored == (91 if sampler == "anneal" else 100)


def test_the_best_meets_the_bounds_though_another_goes_further():
    each = [
        metrics(SNAKE.replace("to = 1", f"to = {to}"), "moves", "moves_sd") for to in range(1, 11)
    ]
    bound = sorted(sd for _, sd in each)[7] + 1e-9
    text = f"[goals]\nmoves.maximize = true\nmoves_sd.max = {bound}\n[vary]\nportal.11.to = [1, 10]"
    result = autotune.tune(goal(text, SNAKE), sampler="random", trials=60)
    best = max(moves for moves, sd in each if sd <= bound)
    assert best < max(moves for moves, _ in each)
    assert result.metrics["moves"] == close(best) == stored(result.study).best_trial.value


def test_annealing_reaches_the_optimum_that_brute_force_finds(monkeypatch):
    monkeypatch.setattr("autotune.search.strategies.choose._MOST_LISTED", 1)

    def moves(ladders):
        ends = {ladder["from"]: ladder["to"] for ladder in ladders}
        left = [0] * 33
        for at in range(29, 0, -1):
            left[at] = 1 + sum(left[ends.get(at + roll, at + roll)] for roll in (1, 2, 3)) / 3
        return left[1]

    ladders = [
        {"from": at, "to": at + n} for at in range(2, 30) for n in (4, 5, 6, 7) if at + n < 30
    ]
    pairs = (
        pair
        for pair in combinations(ladders, 2)
        if len({*pair[0].values(), *pair[1].values()}) == 4
    )
    least = min(map(moves, pairs))
    text = "goals.moves.minimize = true\nplace.up_portals = {count = 2, length = [4, 7]}"
    result = autotune.tune(goal(text, "board.squares = 30\ndie.faces = [1, 2, 3]"))
    assert result.metrics["moves"] == close(least)
    assert not result.notes  # found by annealing, so nothing is proven


def test_two_goals_to_push_give_a_front():
    result = autotune.tune(CONFIGS / "trade_off.toml", trials=30)
    points = [
        metrics(path, "moves_sd", "portal_use_min") for path in (result.study / "front").iterdir()
    ]
    assert len(points) > 2
    assert all((a[0] - b[0]) * (a[1] - b[1]) > 0 for a, b in combinations(points, 2))
    assert {tuple(point) for point in points} == {
        tuple(t.values) for t in stored(result.study).best_trials
    }
    assert (
        "The trade-off between moves_sd and portal_use_min"
        in (result.study / "report.html").read_text()
    )


def test_goals_that_conflict_are_named_with_a_loosening_that_works(cli):
    text = "[goals]\nmoves = {target = 50, within = 2}\nmoves_sd.max = 9\n[place]\nup_portals = 3"
    ran = cli("run", goal(text), "--seconds", 2)
    assert ran.status == 1
    assert "One may still exist" in ran.out
    assert "moves and moves_sd conflict" in ran.out or "moves_sd and moves conflict" in ran.out
    bound = float(ran.out.partition("Let moves_sd go up to ")[2].split()[0])
    trials = pd.read_csv("studies/goal/trials.csv")
    assert trials[trials["moves"].between(48, 52)]["moves_sd"].min() == close(bound, 1e-5)


def test_a_varied_chance_rescales_the_rest():
    board = "board.squares = 12\ndie.chances = {1 = '1/2', 2 = '1/3', 3 = '1/6'}"
    best = read(
        autotune.tune(
            goal("goals.moves.maximize = true\nvary.die.chances.1 = [0.1, 0.7]", board)
        ).best
    )
    assert best["die"]["chances"] == {"1": 0.7, "2": "1/5", "3": "1/10"}


def test_a_square_that_shares_its_table_is_varied_alone():
    board = "board.squares = 12\nsquare = [{at = [3, 5], money = 1}]"
    best = read(
        autotune.tune(goal("goals.cost.minimize = true\nvary.square.5.money = [1, 9]", board)).best
    )
    assert best["square"] == [{"at": [3], "money": 1}, {"at": 5, "money": 9}]


def test_repair_finds_the_fewest_changes_and_respects_locks(cli):
    text = (CONFIGS / "repair.toml").read_text().replace('game = "games/hand_tuned.toml"', "")
    text += 'allow = ["move", "amount", "add", "remove", "reverse"]'
    ran = cli("run", goal(text, GAMES / "hand_tuned.toml"), "--out", "studies/repair")
    assert ran.status == 0
    assert "2 changes: the fewest" in ran.out
    best, before = read("studies/repair/best.toml"), read(GAMES / "hand_tuned.toml")
    assert {"at": 17, "hole": True} in best["square"]
    plain = PlainBoard(best)
    assert abs(plain.metrics()["moves"] - 50) <= 0.5
    assert abs(plain.first_purse(cap=700)[best["money"]["start"], 0] - 0.75) <= 0.01
    now, then = ([*d["portal"], *d["square"], d["money"]] for d in (best, before))
    assert 1 <= sum(table not in then for table in now) <= 2


def test_repair_says_fewest_only_when_it_is_proven():
    text = (
        "goals.moves.max = 9\ngoals.portal_use_min.min = 0.5\n"
        "[repair]\nmax_changes = 4\nallow = ['add']"
    )
    board = "board.squares = 16\ndie.faces = [1]\nportal = [{from = 14, to = 15}]"
    result = autotune.tune(goal(text, board))
    assert result.notes == ("1 change: the fewest. Every smaller edit was tried.",)
    board = "board.squares = 60\ndie.faces = [1]\nsquare = [{at = '10-13, 40-43', miss_turns = 9}]"
    result = autotune.tune(
        goal("goals.turns.max = 105\n[repair]\nallow = ['remove', 'move']", board)
    )
    assert result.notes[-1] == "3 changes. Fewer might do: not every smaller edit was tried."


RUN_ELSEWHERE = {"goal", "trade_off", *GOALS_WITH_CHOICES, *GOALS_OF_RULES, *GOALS_OF_CARDS}
WORKED = sorted(
    path.name
    for path in CONFIGS.glob("*.toml")
    if "game" in read(path) and path.stem not in RUN_ELSEWHERE
)


@pytest.mark.parametrize("name", WORKED)
def test_each_worked_goal_is_met(name, cli):
    text = (CONFIGS / name).read_text().replace("game =", "# game =")
    text = text.partition("[run]")[0] + "[run]\nboards = 1"
    path = goal(text, CONFIGS / read(CONFIGS / name)["game"])
    assert cli("run", path).status == 0
    assert cli("analyze", "studies/goal/best.toml", "--goal", path).status == 0
