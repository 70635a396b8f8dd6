"""A large candidate's percentiles are sampled only if a solved figure rules it out."""

import pytest
from scipy.stats import nbinom

import autotune
from autotune.study.folder import read_study
from tests.helpers import close, goal, metrics

# The turns to 60 heads follow a negative binomial law. `noise` only makes the game large.
HEADS = """
numbers.heads = 60
counters = { n = 0, noise = 0 }
rules.turn = '''
if chance(0.5):
    noise = roll(40)
    n += 1
if n >= heads:
    win()
'''
"""


def percentile(share, heads):
    return heads + nbinom.ppf(share, heads, 0.5)


def test_the_turns_of_a_large_game_follow_their_law():
    found = metrics(HEADS, "turns_percentile.10", "turns_percentile.90", "turns_within.110")
    assert found == [percentile(0.1, 60), percentile(0.9, 60), close(nbinom.cdf(50, 60, 0.5))]


def tuned(turns, most):
    goals = f"goals.turns = {{ target = {turns}, within = 0.5 }}\n"
    goals += f'goals."turns_percentile.90".max = {most}'
    path = goal(f'{goals}\nvary."numbers.heads".choices = [60, 70, 71]', HEADS)
    result = autotune.tune(path, out="out")
    return result, read_study(result.study).trials


def test_only_a_candidate_that_is_far_off_is_sampled():
    result, trials = tuned(140, 1000)
    assert result.met and result.metrics["turns_percentile.90"] == percentile(0.9, 70)
    intervals = {round(trial.metrics["turns"]): trial.intervals for trial in trials}
    low, high = intervals.pop(120)["turns_percentile.90"]
    assert low <= percentile(0.9, 60) <= high
    assert intervals == {140: {}, 142: {}}


@pytest.mark.parametrize(("short_by", "met"), [(0, True), (1, False)])
def test_a_claim_rests_on_the_exact_percentile(short_by, met):
    result, _ = tuned(140, percentile(0.9, 70) - short_by)
    assert result.met == met
    assert any(note.startswith("No version exists") for note in result.notes) != met
