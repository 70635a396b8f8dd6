"""A sheet of many columns is summed exactly, with no more work than its rows need."""

from fractions import Fraction
from math import comb, inf, log

import pytest

from autotune.core.activity import listening
from autotune.playtests.likelihood import proofs, solved_rows, stage, waves
from autotune.playtests.likelihood.levels import Allowance
from autotune.playtests.likelihood.scales import scales_for
from autotune.playtests.likelihood.weighing import ImpossibleRow, impossible_rows, likelihood_of
from tests.helpers import close, game
from tests.playtests.likelihood.sheets import played
from tests.playtests.tables import of_games

WEATHER = """
rules.turn = '''
if chance(0.5):
    tally("rain")
if chance(0.25):
    tally("wind")
if chance(0.1):
    win()
'''
"""
DARE = """
players = { count = 2, counters = { score = 0 } }
play = { style = STYLE, mistakes = MISTAKES, styles.bold = '"dare"' }
rules.turn = '''
if choose("dare", "plod") == "dare":
    tally("dares")
    score += roll([0, 0, 4])
else:
    score += 1
if score >= 5:
    win()
'''
"""
FORK = """
board.squares = 12
die = "d3"
players = { count = 2, meet = "send_back" }
portal = [{ from = 3, to = 8, optional = true }, { from = 9, to = 2, optional = true }]
play = { style = STYLE, mistakes = MISTAKES }
"""
MISTAKES = ("play", "mistakes")


def weather(*rows):
    return of_games([played(turns, {"rain": rain, "wind": wind}) for turns, rain, wind in rows])


def log_chance_of_weather(turns, rain, wind):
    ways = comb(turns, rain) * comb(turns, wind) * 3 ** (turns - wind) * 9 ** (turns - 1)
    return log(ways) - turns * log(2 * 4 * 10)


def weighed(source, sheet):
    loaded = game(source)
    scales = scales_for(loaded, sheet)
    return scales.weigh(scales.stages(loaded), seed=1)


@pytest.fixture
def allowances(monkeypatch):
    """Those that are given out."""
    given = []

    def allowance(steps):
        given.append(Allowance(steps))
        return given[-1]

    monkeypatch.setattr(proofs, "_proven", {})
    monkeypatch.setattr(solved_rows, "Allowance", allowance)
    return given


@pytest.mark.parametrize("abreast", [0, 100])
def test_rows_of_several_tallies_have_their_closed_forms(monkeypatch, abreast):
    """No row of the first 25 has both more rain and more wind than another."""
    monkeypatch.setattr("autotune.playtests.likelihood.waves._ABREAST", abreast)
    rows = [(24, rain, 24 - rain) for rain in range(25)] + [(3, 1, 0), (40, 2, 1), (311, 5, 4)]
    found = weighed(WEATHER, weather(*rows))
    assert found.is_exact
    assert found.log_chances.tolist() == close([log_chance_of_weather(*row) for row in rows])


def test_levels_that_flow_side_by_side_have_the_same_chances_and_the_same_work(
    monkeypatch, allowances
):
    """With no shortcuts, and with more levels than go in one pass."""
    monkeypatch.setattr(waves, "_PASSES", 0)
    rows = [(24, rain, 24 - rain) for rain in range(25)] + [(3, 1, 0)]
    for abreast, unused in ((0, "flow_abreast"), (10**6, "risen")):
        with monkeypatch.context() as patch:
            patch.setattr(waves, "_FLOWING_ABREAST", abreast)
            patch.setattr(waves, "_FEWEST_ABREAST", 0)
            patch.delattr(waves, unused)
            found = weighed(WEATHER, weather(*rows))
        assert found.log_chances.tolist() == close([log_chance_of_weather(*row) for row in rows])
    assert allowances[0].left == allowances[1].left


def test_the_rows_against_the_rules_are_found_once_for_every_kind_of_player(allowances):
    """A turn has at most one dare."""
    sheet = of_games([played(7, {"dares": 2}), played(5, {"dares": 6})])
    at_random = game(DARE.replace("STYLE", '"random"').replace("MISTAKES", "0"))
    assert impossible_rows(at_random, sheet) == (ImpossibleRow(3, ("turns", "dares")),)
    allowances.clear()
    assert impossible_rows(at_random, sheet) == (ImpossibleRow(3, ("turns", "dares")),)
    assert not allowances


def test_what_has_outgrown_every_row_takes_no_work(monkeypatch, allowances):
    monkeypatch.setattr("autotune.playtests.likelihood.counting._WORK_OF_A_WAVE", 0)
    weighed(WEATHER, weather((40, 20, 0), (40, 0, 20)))
    weighed(WEATHER, weather((40, 20, 20)))
    edges, whole = (solved_rows._MOST_WORK - one.left for one in allowances)
    assert edges < whole / 4


def test_a_far_out_row_is_soon_given_up_and_the_others_stay_exact(monkeypatch, allowances):
    monkeypatch.setattr(solved_rows, "_MOST_WORK", 10_000_000)
    rows = [(9, 4, 2), (12, 6, 3), (3000, 5, 4)]
    said = []
    with listening(said.append):
        found = weighed(WEATHER, weather(*rows))
    assert found.log_chances[:2].tolist() == close(
        [log_chance_of_weather(*one) for one in rows[:2]]
    )
    assert allowances[-1].left > 9_000_000
    assert "adding up the ways to come by row 2 and 1 more" in said
    assert "playing games, to weigh row 4 by sampling" in said
    [note] = likelihood_of(game(WEATHER), weather(*rows)).notes
    assert "by sampling, since there are too many ways" in note


@pytest.mark.parametrize(
    ("source", "style"),
    [
        (DARE, '"best"'),
        (DARE, '"bold"'),
        (DARE, '["best", "bold"]'),
        (FORK, '"best"'),
        (FORK, '["best", "alone"]'),
        (FORK.replace(', meet = "send_back"', ""), '"alone"'),
    ],
    ids=["best", "a style", "one of each", "a board", "against alone", "a race"],
)
def test_any_share_of_mistakes_is_as_if_solved_anew(monkeypatch, source, style):
    source = source.replace("STYLE", style)
    tallies = {"dares": 2} if "dares" in source else {}
    sheet = of_games([played(7, tallies, seats=(1,)), played(6, tallies, is_finished=False)])
    loaded = game(source.replace("MISTAKES", "0"))
    scales = scales_for(loaded, sheet)
    [own] = scales.stages(loaded).values()
    own.with_values([(MISTAKES, Fraction(1, 2))])
    for share in ("0.001", "0.4", "0.99"):
        with monkeypatch.context() as patch:
            patch.delattr(stage, "stage_of")  # so no game can be solved again
            shared = scales.weigh({2: own.with_values([(MISTAKES, Fraction(share))])}, seed=1)
        anew = weighed(source.replace("MISTAKES", share), sheet)
        assert shared.log_chances.tolist() == close(anew.log_chances.tolist())


def test_a_row_that_cannot_be_is_found_once_for_every_share_of_mistakes(allowances):
    loaded = game(DARE.replace("STYLE", '"best"').replace("MISTAKES", "0"))
    scales = scales_for(loaded, of_games([played(300, {"dares": 2})]))
    [own] = scales.stages(loaded).values()
    for share in (Fraction(1, 10), Fraction(1, 3)):
        found = scales.weigh({2: own.with_values([(MISTAKES, share)])}, seed=1)
        assert found.log_chances.tolist() == [-inf]
    assert len(allowances) == 1


def test_a_row_that_one_game_rules_out_may_be_in_another():
    sheet = weather((3, 4, 0))
    assert weighed(WEATHER, sheet).log_chances.tolist() == [-inf]
    twice = WEATHER.replace('tally("rain")', 'tally("rain", 2)')
    assert weighed(twice, sheet).log_chances.tolist() == close([log_chance_of_weather(3, 2, 0)])
