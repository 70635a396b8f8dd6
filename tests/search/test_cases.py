"""Goals for many things at once: [cases], and names with a star."""

import io
import tomllib
from pathlib import Path

import pandas as pd
import pytest

import autotune
from autotune.formats import across
from autotune.study.folder import read_study
from tests.helpers import close, goal, metrics
from tests.studio.asking import asker, edit, searched, tables

# It takes need / luck turns.
CLIMB = """
numbers = { luck = 0.5, need = 4, rest = 0 }
counters.height = 0
rules.turn = '''
if chance(luck):
    height += 1
if height >= need + rest:
    win()
'''
"""
# The same, for a player who sees that waiting gains nothing.
CHOOSING = CLIMB.replace("if chance", 'if choose("climb", "wait") == "climb" and chance')
CHOOSING += 'play.aim.minimize = "turns"'
TIRED = "cases.tired = { set.numbers.rest = 2, goals.turns = { target = 20, within = 0.3 } }\n"
# Each seat in turn wins with the chance `luck`.
TAKING_TURNS = "numbers.luck = 0.5\nplayers.count = 2\nrules.turn = 'if chance(luck): win()'"


def read(path):
    return tomllib.loads(path.read_text())


@pytest.mark.parametrize(
    ("game", "step", "sampler"),
    [
        pytest.param(CLIMB, 0.05, "anneal", id="in full"),
        pytest.param(CLIMB, 0.001, "anneal", id="annealing"),
        pytest.param(CHOOSING, 0.05, "anneal", id="fitting"),
        pytest.param(CLIMB, 0.25, "random", id="one of Optuna's"),
    ],
)
def test_each_case_meets_its_own_goals(game, step, sampler):
    vary = f"vary.numbers = {{ luck = {{ min = 0.25, max = 1, step = {step} }}, need = [1, 6] }}"
    text = f"goals.turns = {{ target = 12, within = 0.3 }}\n{TIRED}{vary}\nrun.boards = 1"
    result = autotune.tune(goal(text, game), sampler=sampler)
    assert result.met
    luck, need, rest = read(result.best)["numbers"].values()
    assert rest == 0
    assert result.metrics == close({"turns": need / luck, "turns (tired)": (need + 2) / luck})


@pytest.mark.parametrize(
    "search", ["place.up_portals = 2", "repair = { max_changes = 1, keep_clear = '8-15' }"]
)
def test_cases_of_a_board(search):
    text = "cases.small = { set.die = 'd4', goals.moves.max = 7 }\ngoals.moves.max = 5\n"
    result = autotune.tune(goal(f"{text}run.boards = 1\n{search}", "board.squares = 20"))
    assert result.met
    assert result.metrics["moves (small)"] == close(
        metrics(read(result.best) | {"die": "d4"}, "moves")
    )


@pytest.mark.parametrize("step", [0.05, 0.0001])
def test_a_case_may_replace_what_is_varied(step):
    text = f"""
goals.turns = {{ target = 5, within = 0.1 }}
cases.unlucky = {{ set.numbers.luck = 0.1, goals.turns = 30 }}
vary.numbers = {{ luck = {{ min = 0.2, max = 1, step = {step} }}, need = [1, 6] }}
run.boards = 1
"""
    result = autotune.tune(goal(text, CLIMB))
    assert read(result.best)["numbers"] == {"luck": close(0.6, 0.021), "need": 3, "rest": 0}


def test_cases_combine_with_across_and_need_no_other_goals(cli):
    file = goal(f'{TIRED}across."numbers.luck" = [0.5, 0.25]', CLIMB)
    ran = cli("analyze", "game.toml", "--goal", file, "--json")
    assert {one["name"]: one["value"] for one in ran.json["goals"]} == close(
        {"turns (tired, numbers.luck = 0.5)": 12, "turns (tired, numbers.luck = 0.25)": 24}
    )
    note = "Only the goals are checked in each case and each setting of `across`."
    assert note in " ".join(cli("analyze", "game.toml", "--goal", file).out.split())
    assert (
        "first case (tired, numbers.luck = 0.5)" in cli("explain", "game.toml", "--goal", file).out
    )


def test_a_study_names_its_cases(cli):
    file = goal(f"goals.turns.max = 8\n{TIRED}vary.numbers.need = [1, 9]", CLIMB)
    advice = "turns and turns (tired) conflict in every trial"
    assert advice in cli("run", file, "--out", "study").out
    assert cli("report", "study", "--out", "again.html").status == 0
    assert advice in Path("again.html").read_text()
    assert "the cases are left out" in cli("explain", "game.toml", "--goal", file).out
    trials = pd.read_csv("study/trials.csv")
    assert list(trials["turns (tired)"] - trials["turns"]) == close([4] * 9)


def test_a_sweep_has_a_column_for_each_case(cli):
    file = goal(f"goals.turns.max = 8\n{TIRED}vary.numbers.need = [1, 2]", CLIMB)
    table = pd.read_csv(io.StringIO(cli("sweep", file, "--csv").out))
    assert table.to_dict("list") == {
        "numbers.need": [1, 2],
        "turns": [2, 4],
        "turns (tired)": [6, 8],
    }


def test_a_star_stands_for_those_of_each_setting():
    text = """
goals."seat_wins.*" = { min = 0.3 }
cases.three = { set.players.count = 3, goals = { "seat_wins.*".min = 0.25, "seat_wins.1".max = 1 } }
vary.numbers.luck = { min = 0.1, max = 0.5, step = 0.1 }
"""
    result = autotune.tune(goal(text, TAKING_TURNS))
    miss = 1 - read(result.best)["numbers"]["luck"]
    expected = {f"seat_wins.{n + 1}": miss**n / (1 + miss) for n in range(2)}
    expected |= {f"seat_wins.{n + 1} (three)": miss**n / (1 + miss + miss**2) for n in range(3)}
    assert result.metrics == close(expected)
    assert miss == close(0.8)
    assert [one.wanted for one in result.goals[2:4]] == ["at most 1", "at least 0.25"]
    study = read_study(result.study)
    assert [one.name for one in study.trials[0].verdict(study.objective).goals] == list(expected)


def test_a_star_in_a_program():
    shop = {"rules": {"turn": 'x = choose("figs", "pears")\nend()'}, "play": {"style": "random"}}
    verdict = autotune.Objective({"chosen.*": {"min": 0.4}}).check(shop)
    assert verdict.metrics == {"chosen.figs": 0.5, "chosen.pears": 0.5}


def test_the_advice_loosens_a_star_as_one_goal(cli):
    """Of three seats, the second wins 2/7 and the third 1/7."""
    game = TAKING_TURNS.replace("count = 2", "count = 3")
    ran = cli("run", goal('goals."seat_wins.*".min = 0.3', game))
    assert "Let seat_wins.* go down to 0.142857 (wanted: at least 0.3), and the" in ran.out
    ran = cli("analyze", "game.toml", "--metric", "seat_wins.*", "--json")
    assert list(ran.json["metrics"].values()) == close([4 / 7, 2 / 7, 1 / 7])


def test_an_option_that_is_named_star_keeps_its_meaning():
    sums = {"rules": {"turn": 'x = choose("+", "*")\nend()'}, "play": {"style": "random"}}
    assert autotune.Objective({"chosen.*": {"min": 0.4}}).check(sums).metrics == {"chosen.*": 0.5}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cases.a.set.numbers.luck = 1", "cases.a.goals: there are no goals"),
        ("cases.a.goal.turns = 1", "cases.a.goal: unknown key"),
        ("cases.a = 3", "cases.a: "),
        ("cases.a.goals.tunrs = 1", "cases.a.goals.tunrs: there is no metric"),
        ("cases.a = { set.players.count = 0, goals.turns = 1 }", "cases.a.set: in the game (a)"),
        ("cases.a = { set.numbers.lcuk = 1, goals.turns = 1 }", "Did you mean `luck`"),
        (
            "cases.a = { set.numbers.luck = 1, goals.turns = 1 }\nacross.numbers.luck = [1]",
            "`across` sets this too",
        ),
        (
            "cases.a.goals = { finish.min = 0.8, black_hole.min = 0.8 }\ngoals.turns = 1",
            "cases.a.goals: no game has",
        ),
        ('goals."turns_percentile.*".max = 5', "can't take a star"),
        ('goals."total.*".max = 5', "nothing that `total.*` stands for"),
        ('goals."chosen.*".max = 1', "the game has no choices"),
        ('goals."seat_win.*".max = 1', "Did you mean `seat_wins`"),
        ('goals."seat_wins.*".max = 1\nvary.players.count = [2, 4]', "how many seats"),
    ],
)
def test_bad_input(text, words, cli):
    ran = cli("run", goal(text, TAKING_TURNS))
    assert ran.status == 2
    assert words in ran.err
    assert "goal.toml" in ran.err


def test_a_locked_value_that_the_file_leaves_to_its_default():
    text = 'start_from = "game.toml"\nlock = ["board.start"]\ngoals.moves.max = 9\n'
    result = autotune.tune(goal(f"{text}vary.board.start = [1, 5]", "board.squares = 12"))
    assert read(result.best)["board"] == {"squares": 12}


@pytest.mark.outside
def test_the_studio_shows_cases_and_stars_and_keeps_them():
    cases = "[cases.three]\nset.players.count = 3\ngoals.turns.min = 3\n"
    vary = "vary.numbers.luck = { min = 0.1, max = 0.5, step = 0.1 }\n"
    ask = asker(goal(vary + cases, TAKING_TURNS))
    assert [row["name"] for row in ask("figures")["rows"]] == ["turns (three)"]
    assert len(searched(ask)["search"]["cards"]) == 3
    shown = edit(ask, "entry", table="goals", name="seat_wins.*", value={"min": 0.4})
    assert tables(shown, "goal")["cases"] == tomllib.loads(cases)["cases"]
    assert [(row["title"], row["metric"], row["holds"]) for row in ask("figures")["rows"]] == [
        ("Player 1 wins", "seat_wins.*", True),
        ("Player 2 wins", "seat_wins.*", False),
        ("Turns in a game (three)", None, False),
    ]


def test_a_slip_in_across_is_refused_but_its_stored_study_opens(cli, monkeypatch):
    file = goal('goals.turns.max = 9\nacross."numbers.lukc" = [0.1, 0.9]', CLIMB)
    game = file.parent / read(file)["game"]
    for command in (["run", file], ["analyze", game, "--goal", file]):
        ran = cli(*command)
        assert ran.status == 2
        assert "across.numbers.lukc" in ran.err and "Did you mean `luck`" in ran.err
    with monkeypatch.context() as earlier:
        earlier.setattr(across, "_refuse_unknown", lambda *_: None)
        autotune.tune(file, out="stored")
    assert read_study(Path("stored")).trials
    assert cli("report", "stored").status == 0
