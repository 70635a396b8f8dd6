"""Telling kinds of player apart, and the words for it."""

from math import log

import numpy as np
import pytest

from autotune.playtests import wording
from autotune.playtests.figures import SheetFigure, Summary, Topic
from autotune.playtests.parting import games_to_part
from autotune.playtests.players import Account, PlayerRanking, _short_list
from autotune.playtests.verdict import verdict_of
from tests.helpers import game
from tests.playtests import tables

LEAD = log(20)


def _lock(luck):
    return game(tables.LOCK.replace("0.2", str(luck)))


def _share_that_parts(games, luck, rival):
    """Of sheets that are played here, with the likelihood of a geometric length."""
    turns = np.random.default_rng(1).geometric(luck, (4_000, games)).sum(axis=1)
    leads = games * log(luck / rival) + (turns - games) * log((1 - luck) / (1 - rival))
    return (leads >= LEAD).mean()


@pytest.mark.parametrize("rival", [0.5, 0.25, 0.22])
def test_the_games_that_it_asks_for_rule_out_the_rival_and_half_as_many_do_not(rival):
    more = games_to_part(_lock(0.2), _lock(rival), None, tables.lock_games(2, seed=1), LEAD)
    assert _share_that_parts(more // 2, 0.2, rival) < 0.8
    assert _share_that_parts(more, 0.2, rival) > 0.75


def test_a_rival_that_can_be_fitted_to_the_same_games_is_never_ruled_out():
    ranges = {"numbers.luck": (0.1, 0.9)}
    assert games_to_part(_lock(0.2), _lock(0.5), ranges, tables.lock_games(2, seed=1), LEAD) is None


def test_a_kind_that_the_sheet_disagrees_with_rules_out_no_other():
    lock = _lock(0.2)
    fair = verdict_of(lock, tables.lock_games(5, seed=1), most_replicas=19)._replace(figures=[])
    likelier = fair.likelihood._replace(log_likelihood=fair.likelihood.log_likelihood + 10)
    differs = SheetFigure(Topic(Summary.MEAN, "turns"), 5, 9, 5, 1, 3, 7, True, 3)
    refused = Account(lock, fair._replace(likelihood=likelier, figures=[differs]))
    own = Account(lock, fair)
    ranking = PlayerRanking(_short_list([refused, own], own), [])
    assert (ranking.standing, ranking.far_likelier) == ([own], [refused])


def test_a_surprise_is_told_as_a_chance():
    surprise = SheetFigure(Topic(Summary.SURPRISE, "load"), 9, log(20), log(4), 1, 1, 2, True, 3)
    assert wording.difference(surprise) == (
        "load is harder to foresee than it should be: "
        "what you wrote typically had a chance of 5%, where the game expects about 25%"
    )
