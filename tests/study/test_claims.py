"""A claim rests on evidence that the run holds."""

import json
from pathlib import Path
from random import Random

import pytest

import autotune
from autotune.simulator.python.history import counts
from tests.helpers import ROOT, close, game, goal, metrics, write

CLAIMS = ROOT / "tests" / "faults" / "claims"
DENIALS = ("No board exists", "None exists")


def notes_of(path, **options):
    result = autotune.tune(path, out="out", **options)
    return result, " ".join(result.notes)


@pytest.mark.parametrize("recorded", [True, False], ids=["a new study", "one of format 1's first"])
@pytest.mark.parametrize(("file", "old", "new"), [("goal", "14", "15"), ("game", "40", "42")])
def test_a_verdict_never_rests_on_trials_of_another_goal_or_game(cli, recorded, file, old, new):
    assert cli("run", CLAIMS / "edited.toml", "--out", "out").status == 0
    if not recorded:
        write("out/study.json", '{"autotune_study_format": 1}')
    copy = Path(f"out/{file}.toml")
    copy.write_text(edited := copy.read_text().replace(old, new))
    ran = cli("run", "out/goal.toml", "--out", "out")
    assert (ran.status, ran.out, "--out" in ran.err) == (2, "", True)
    report = cli("report", "out")
    assert (report.status, f"{file}.toml" in report.err) == (0 if recorded else 2, True)
    assert cli("run", "out/goal.toml", "--out", "fresh").status == 0
    assert cli("run", CLAIMS / "edited.toml", "--out", "out").status == 0
    assert Path(f"{'out' if recorded else 'out.1'}/{file}.toml").read_text() == edited


def test_a_board_with_no_figure_never_counts_in_a_proof():
    result, notes = notes_of(CLAIMS / "unknown.toml")
    assert not result.met and not any(denial in notes for denial in DENIALS)
    assert "3 boards could not be judged" in notes and "is out of reach" in notes


def test_an_interval_that_is_too_wide_proves_nothing():
    result, notes = notes_of(CLAIMS / "sampled.toml")
    assert not result.met and "not shown" in notes and "No board exists" not in notes


def test_a_range_with_no_step_is_refined():
    result, _ = notes_of(CLAIMS / "grid.toml", seconds=20)
    assert result.met and abs(metrics(result.best, "moves") - 10) <= 0.001


@pytest.mark.parametrize(
    ("step", "words"), [("", "between the steps"), (", step = 0.01", "No board exists")]
)
def test_a_proof_names_its_steps(step, words):
    vary = f'vary."portal.28.chance" = {{ min = 0.1, max = 0.9{step} }}'
    _, notes = notes_of(goal(f"goals.moves = 500\n{vary}", CLAIMS / "grid_game.toml"))
    assert words in notes and "portal.28.chance from 0.1 to 0.9 in steps of 0.01" in notes


def test_a_repairs_proof_names_its_edits():
    path = goal("goals.turns = 500\nrepair.max_changes = 1", CLAIMS / "repair_game.toml")
    _, notes = notes_of(path)
    assert "None exists within 1 change" in notes and "missed turns" in notes


def test_a_repair_can_change_every_amount():
    result, notes = notes_of(CLAIMS / "repair.toml")
    assert result.met and "the fewest" in notes
    assert autotune.load_game(result.best).document["square"] == [{"at": 10, "miss_turns": 2}]


@pytest.mark.parametrize("reverse", [False, True])
def test_a_ladder_stays_a_ladder_unless_it_may_turn(cli, reverse):
    allow = ["move", "reverse"][: 1 + reverse]
    text = f"goals.moves.min = 7\nrepair = {{ allow = {allow}, max_changes = 1 }}"
    ran = cli("run", goal(text, CLAIMS.parent / "search" / "ladder_game.toml"))
    [portal] = autotune.load_game("studies/goal/best.toml").document["portal"]
    assert (portal["to"] < portal["from"]) == ("turns it round" in ran.out) == reverse


@pytest.mark.outside
@pytest.mark.parametrize(("values", "proven"), [("[1, 3]", True), ("[1.0, 1.1]", False)])
def test_an_exact_model_that_is_listed_in_full(values, proven):
    write(
        "m.py", "import autotune\nm = autotune.Model(lambda p, _: {'y': p['x'] ** 2}, exact=True)"
    )
    path = write("goal.toml", f'model = "m.py:m"\ngoals.y = 5\nvary.x = {values}')
    assert ("No version exists" in notes_of(path)[1]) == proven


def test_the_order_of_a_flowcharts_lines_changes_no_figure():
    *head, c, b = (CLAIMS / "line_order.toml").read_text().splitlines()
    figures = [
        autotune.analyze(game("\n".join([*head, *lines]))).metrics for lines in ([b, c], [c, b])
    ]
    assert figures[0] == close(figures[1])
    assert figures[0]["lead_changes"] == close(3.53, 0.002)


def test_a_score_that_falls_has_changed():
    assert counts([-1, -2, -3])["scoring_attempts"] == 3


def test_the_result_gives_the_time_that_the_search_took():
    path = goal("goals = { moves = 50, moves_sd.max = 1 }\nplace.down_portals = 6")
    assert autotune.tune(path, seconds=0.5).seconds >= 0.5


def test_a_proof_of_an_earlier_release_is_not_repeated(cli):
    cli("run", goal("goals.moves = 500\nvary.'board.squares' = [30, 32]", "board.squares = 30"))
    info = json.loads(Path("studies/goal/study.json").read_text())
    assert "No board exists" in Path("studies/goal/report.html").read_text()
    write(
        "studies/goal/study.json",
        json.dumps({k: info[k] for k in ("autotune_study_format", "searched_in_full")}),
    )
    assert cli("report").status == 0
    assert "No board exists" not in Path("studies/goal/report.html").read_text()


def planted(random):
    """A game, what may change in it, and one game that those changes allow."""
    squares, missed, chance = random.randint(16, 24), random.randint(1, 4), random.uniform(0.1, 0.9)
    text = "board.squares = {}\nportal = [{{ from = 14, to = {}, chance = {} }}]\n"
    text += "square = [{{ at = 9, miss_turns = {} }}]"
    own = text.format(squares, 3, 0.5, 2)
    return own, *random.choice(
        [
            ("vary.'portal.14.chance' = [0.1, 0.9]", text.format(squares, 3, chance, 2)),
            (
                "vary.'portal.14.to' = [2, 8]\nvary.'square.9.miss_turns' = [1, 4]",
                text.format(squares, random.randint(2, 8), 0.5, missed),
            ),
            ("repair.max_changes = 1", text.format(squares, 3, 0.5, missed)),
            ("repair.max_changes = 1", text.format(squares, random.randint(4, 8), 0.5, 2)),
            (
                "place.holes = 1",
                own.replace(
                    "}]\nsquare = [",
                    f"}}]\nsquare = [{{ at = {random.randint(10, 13)}, hole = true }}, ",
                ),
            ),
        ]
    )


@pytest.mark.parametrize("seed", range(20))
def test_no_run_denies_an_answer_that_was_planted(seed):
    own, changes, answer = planted(Random(seed))
    turns = metrics(answer, "turns")
    path = goal(
        f"goals.turns = {{ target = {turns}, within = 1e-5 }}\n{changes}\nrun.boards = 1", own
    )
    for seconds in (1e-3, 30):  # one that is cut short, and one that goes on
        result, notes = notes_of(path, seconds=seconds)
        assert not any(denial in notes for denial in DENIALS)
    assert result.met and abs(metrics(result.best, "turns") - turns) <= 1e-5
