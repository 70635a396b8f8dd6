"""What is said of strong play: its evidence, skill, worths and rules of thumb."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import autotune
from autotune.answers import strong_worths
from autotune.answers.answers import answers_of
from autotune.learner.keeping import player_for
from autotune.learner.scoring import Examiner, ExamResults, ExamScore
from autotune.learner.teaching import taught_by
from autotune.metrics.strength import _Judge, strength_of
from autotune.report import explain
from autotune.report.habits.sentences import habits_of
from autotune.report.worth import ranking, strong_ranking
from autotune.simulator import machine_records
from tests.helpers import game, write

STRONG = '[play]\nstyle = "strong"\neffort = 0.02\n'
FOR_POINTS = STRONG + 'aim = { maximize = "total.points" }\n'
DOORS = f'''
[numbers]
best = 9
[rules]
turn = """
door = choose("gold", "silver", "tin")
prize = best if door == "gold" else 6 if door == "silver" else 0
tally("points", prize + roll("d2"))
end()
"""
{FOR_POINTS}
[play.styles]
meek = '"tin"'
'''
# Nobody finds one of 4 ** 12 codes by trying, but the style knows it.
LOCK = f'''
[counters]
right = 0
tried = 0
[rules]
turn = """
right += choose(1, 2, 3, 4) == 3
tried += 1
if tried == 12:
    tally("points", 100 if right == 12 else roll("d6") - right)
    end()
"""
{FOR_POINTS}
[play.styles]
insider = "3"
'''
DUEL = f'''
[players]
count = 2
[rules]
turn = """
if chance(0.7 if choose("sword", "stick") == "sword" else 0.2):
    win()
"""
{STRONG}
[play.styles]
gentle = '"stick"'
'''


@pytest.fixture(autouse=True)
def _few_games(monkeypatch):
    monkeypatch.setattr(machine_records, "_USUAL_WORK", 500_000)


def even_starts(ours, theirs):
    """Our chance in that duel, where each hits so often and either may start."""
    either = 1 - (1 - ours) * (1 - theirs)
    return (ours + (1 - theirs) * ours) / either / 2


def holds(interval, value):
    """Twice the 95% interval, so that no seed's luck decides a test."""
    low, high = interval
    return abs(value - (low + high) / 2) <= high - low


def test_a_lone_player_is_set_beside_random_play_and_each_style():
    strength = autotune.analyze(game(DOORS), ["total.points"]).strong_play
    assert not strength.warnings
    assert holds(strength.stages[-1].interval, 10.5)
    assert holds(strength.random.interval, 6.5)
    assert holds(strength.styles["meek"].interval, 1.5)
    assert "for the style meek" in strength.evidence[1]


def test_rivals_are_played_against_from_both_seats():
    strength = strength_of(answers_of(game(DUEL)))
    assert holds(strength.styles["gentle"].interval, even_starts(0.7, 0.2))
    assert holds(strength.random.interval, even_starts(0.7, 0.45))
    assert strength.styles["gentle"].interval[0] > 0.7


def test_three_sides_share_a_draw():
    text = DUEL.replace("count = 2", "count = 3").replace("    win()", "    end()")
    strength = strength_of(answers_of(game(text)))
    assert strength.styles["gentle"].value == pytest.approx(1 / 3)
    assert [warning[:44] for warning in strength.warnings] == [
        "Strong play did not clearly beat random play"
    ]


def test_it_says_so_when_random_play_beats_it():
    answers = answers_of(game(DOORS))
    learned = answers.strong.learned(1)
    beaten = replace(learned, random=learned.random._replace(mean=learned.score.mean + 1))
    [warning] = _Judge(answers.strong, beaten, {}).warnings()
    assert "random play beats it" in warning


def test_a_style_is_tested_only_once(monkeypatch):
    first = strength_of(answers_of(game(DUEL)))
    monkeypatch.setattr(Examiner, "_play", None)
    assert strength_of(answers_of(game(DUEL))) == first


@pytest.mark.parametrize(
    "command",
    [["analyze"], ["simulate", "--games", 100], ["explain"], ["compare", "lock.toml"]],
    ids=lambda command: command[0],
)
def test_a_style_that_beats_it_is_told_before_any_figure(cli, command):
    out = cli(command[0], write("lock.toml", LOCK), *command[1:]).out
    warning = "the style insider beats it"
    assert out.index(warning) < out.index("-----")
    assert out.count(warning) == (2 if command[0] == "compare" else 1)
    assert "effort = 0.08 in [play]" in out
    assert "for its half-trained self" in out
    assert not re.search("too large|best play", out)


def test_the_json_and_the_report_have_the_evidence(cli):
    found = cli("analyze", write("lock.toml", LOCK), "--json", "--report", "lock.html").json
    assert "insider beats it" in found["notes"][0]
    assert found["strong_play"]["styles"]["insider"]["value"] == 100
    assert cli("simulate", "lock.toml", "--games", 100, "--json").json["strong_play"]["warnings"]
    page = Path("lock.html").read_text(encoding="utf-8")
    assert page.index("insider beats it") < page.index("How good strong play is")
    assert "Its score as it learned (sampled)" in page
    assert "what best play" not in page


@pytest.mark.parametrize(
    ("means", "error", "levelled", "words"),
    [
        ((7, 8, 9, 10.5), 0.01, False, "had not levelled off"),
        ((7, 10, 10.5, 10.5), 0.01, True, "had levelled off"),
        ((7, 9.5, 10, 10.5), 0.5, None, "too few to show"),
    ],
)
def test_whether_it_had_levelled_off(means, error, levelled, words):
    def teacher(lesson, jobs):
        scores = [ExamScore(mean, error, 200, 0) for mean in means]
        return replace(player_for(lesson, jobs), scores=scores, kept=3)

    with taught_by(teacher):
        strength = strength_of(answers_of(game(DOORS)))
    assert strength.has_levelled_off is levelled
    assert words in strength.evidence[0]
    assert ("still improving" in "".join(strength.warnings)) == (levelled is False)


def test_an_earlier_stage_and_stalled_games_are_told():
    def teacher(lesson, jobs):
        scores = [ExamScore(mean, 0.01, 200, cut=20) for mean in (7, 10.5, 9, 9)]
        return replace(player_for(lesson, jobs), scores=scores, kept=1)

    with taught_by(teacher):
        evidence = strength_of(answers_of(game(DOORS))).evidence
    assert "It plays as it did at its best" in evidence[0]
    assert evidence[2].endswith("were broken off: 10% with strong play.")


def test_a_player_that_seldom_finishes_is_told_first_and_has_not_levelled_off():
    def teacher(lesson, jobs):
        return replace(player_for(lesson, jobs), scores=[ExamScore(9, 0, 200, cut=190)] * 4)

    with taught_by(teacher):
        strength = strength_of(answers_of(game(DOORS)))
    assert strength.warnings[0].startswith("Strong play did not finish 95% of its own test games")
    assert strength.has_levelled_off is None
    assert "levelled" not in "".join(strength.evidence)


def test_a_style_with_a_fault_is_named():
    evidence = strength_of(answers_of(game(DOORS + "rash = '1 / (best - 9)'"))).evidence
    assert evidence[-2].startswith("It could not be tested against the style rash")


def test_one_side_that_stalls_is_not_hidden_by_the_others_games():
    assert strong_worths._has_stalled(ExamResults([np.zeros(250), np.zeros(20_000)], cut=250))
    assert not strong_worths._has_stalled(ExamResults([np.zeros(20_000)] * 2, cut=250))


def test_skill_and_worths_of_a_lone_player():
    analysis = autotune.analyze(game(DOORS), ["skill", "worth.gold", "worth_min", "worth_max"])
    assert holds(analysis.intervals["skill"], 9 - 5)
    assert analysis.metrics["worth.gold"] == analysis.metrics["worth_max"] == pytest.approx(9 - 6)
    assert analysis.metrics["worth_min"] == 0
    assert analysis.intervals.keys() == analysis.metrics.keys()


def test_skill_and_worth_in_a_duel():
    analysis = autotune.analyze(game(DUEL), ["skill", "worth.sword"])
    assert holds(analysis.intervals["skill"], even_starts(0.7, 0.45) - 0.5)
    assert holds(analysis.intervals["worth.sword"], 0.5 - even_starts(0.2, 0.7))
    assert analysis.intervals["worth.sword"][0] > 0.2


def test_an_option_that_is_never_taken_costs_no_learning(monkeypatch):
    monkeypatch.setattr(strong_worths, "results_without", None)
    assert autotune.analyze(game(DOORS), ["worth.tin"]).metrics == {"worth.tin": 0}


def test_a_bar_holds_only_for_its_question_and_spares_a_lone_option():
    text = f'''
[rules]
turn = """
tally("points", 5 if choose("big", "small", ask="first") == "big" else 1)
tally("points", 20 if choose("big", "small", ask="second") == "big" else 10)
tally("points", 100 if choose(["big", "big"]) == "big" else 0)
end()
"""
{FOR_POINTS}'''
    found = autotune.analyze(game(text), ["worth.first.big", "worth.second.big", "worth.big"])
    assert list(found.metrics.values()) == pytest.approx([4, 10, 14])


def test_an_option_without_which_no_game_ends_has_no_figure():
    text = f'''
[rules]
turn = """
roll("d2")
if choose("stay", "leave") == "leave":
    end()
"""
{STRONG}aim = {{ minimize = "turns" }}'''
    analysis = autotune.analyze(game(text), ["worth.leave", "worth_min", "worth_max"])
    assert analysis.metrics == {"worth.leave": None, "worth_min": 0, "worth_max": None}
    assert any("may never end" in note for note in analysis.notes)


def test_mistakes_change_the_figures_but_not_skill():
    careless = DOORS.replace("effort", "mistakes = 0.5\neffort")
    analysis = autotune.analyze(game(careless), ["total.points", "skill"])
    assert holds(analysis.intervals["total.points"], (10.5 + 6.5) / 2)
    assert holds(analysis.intervals["skill"], 4)


def test_match_ups():
    text = DUEL.replace("count = 2", 'count = 2\nroles = "heroes"').replace("0.7", "role.hits")
    text += '[tables]\nheroes = [{ name = "Ann", hits = 0.9 }, { name = "Bo", hits = 0.6 }]'
    analysis = autotune.analyze(game(text), ["matchup.Ann.Bo"])
    assert holds(analysis.intervals["matchup.Ann.Bo"], even_starts(0.9, 0.6))


def test_explain_lets_it_adapt_and_says_what_it_left_out(monkeypatch):
    text = DOORS.replace("best = 9", "best = 9\nspare = 1\nother = 1")
    monkeypatch.setattr(explain, "_MOST_FOR_STRONG", 2)
    effects, notes, _ = explain.explain(game(text), None)
    gains = dict(zip(effects["change"], effects["total.points"], strict=True))
    assert gains["change best from 9 to 10"] == pytest.approx(1)
    assert gains["change spare from 1 to 2"] == 0
    assert "To save time, these were not tried: change other from 1 to 2." in notes


def test_the_ranking_says_what_it_left_out(monkeypatch):
    monkeypatch.setattr(strong_ranking, "_MOST_LEARNED", 0)
    doors = game(DOORS)
    notes = ranking.ranking_of(doors, answers_of(doors)).notes
    assert notes[0] == 'Strong play never took "silver" and "tin" in the games played.'
    assert 'were left out: "gold"' in notes[1]


def test_a_boards_table_is_sampled_and_its_lone_pawn_is_still_solved(cli):
    board = "board.squares = 12\nportal = [{ from = 3, to = 10, optional = true }]\n"
    write("board.toml", f"{board}players.count = 3\n{STRONG}")
    figures = cli("simulate", "board.toml", "--games", 100, "--json").json["metrics"]
    assert figures["moves"]["exact"] and not figures["rounds"]["exact"]
    out = cli("explain", "board.toml").out
    assert "It takes the portal on 3: true in 100%" in out
    assert "other luck" not in out


def habits(turn):
    loaded = game(f'[rules]\nturn = """\n{turn}\nend()\n"""\n{FOR_POINTS}')
    return habits_of(loaded, answers_of(loaded))


def test_a_rule_of_thumb_with_a_limit():
    turn = 'face = roll("d6")\ntally("points", face if choose("keep", "swap") == "keep" else 3.5)'
    first, second = habits(turn)
    pattern = r'It takes ("keep" while `face` is 4 or more|"swap" while `face` is under 4): '
    count = re.match(
        pattern + r"true in 100% of ([\d,]+) such choices \(at other times, 0%\)", first
    )[2]
    assert int(count.replace(",", "")) / 4_000 == pytest.approx(Fraction(1, 2), abs=0.03)
    assert re.match(r'Otherwise it takes "\w+": true in 100%', second)


def test_a_rule_of_thumb_among_numbers():
    turn = 'trees = [roll("d6"), roll("d6")]\ntree = choose(0, 1)\ntally("points", trees[tree])'
    [rule] = habits(turn)
    assert rule.startswith("It chooses the `tree` with the most `trees`: true in 100% of 3,")


def test_a_large_limit_is_only_about_so():
    turn = 'pot = roll(40)\ntally("points", pot if choose("hold", "roll") == "hold" else 19.5)'
    assert re.search(
        r"`pot` is (under about (19|20|21):|about (19|20|21) or more)", habits(turn)[0]
    )


def test_a_rule_of_thumb_for_an_option_that_is_not_always_there():
    turn = """
door = choose(["tin", "lead"] + (["gold"] if chance(0.5) else []))
tally("points", 9 if door == "gold" else roll("d2"))"""
    assert any('takes "gold" if it can: true in 100%' in rule for rule in habits(turn))


def test_a_rule_of_thumb_about_what_an_option_adds():
    turn = 'face = roll("d2")\nbox = choose(1, 2)\ntally("points", 5 * (box == face))'
    assert habits(turn)[0].startswith(
        "It chooses the `box` that adds the most to `points`: true in 100%"
    )


def test_no_rule_of_thumb_is_made_up():
    turn = 'a = roll("d6")\ntally("points", 5 * (choose(range(20)) == a * a * a % 17 + 1))'
    assert habits(turn) == ["No simple rule was found that tells how strong play chooses."]
