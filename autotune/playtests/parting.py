"""How many more games would tell two kinds of player apart.

The kind that is taken to be right plays games like the sheet's. Each game makes it so many times
likelier than its rival. Sheets of more and more games are then drawn from those.
"""

import numpy as np
from scipy.special import logsumexp

from autotune.core.arrays import Floats
from autotune.games.game import Game
from autotune.playtests.fitting.fit import fit
from autotune.playtests.fitting.open_values import Ranges
from autotune.playtests.likelihood.replicas import replicas
from autotune.playtests.likelihood.scales import scales_for
from autotune.playtests.sheet import PlaytestSheet

_PLAYED_ROWS = 1_500  # of games or of turns: enough for a round number, in a few seconds
_PLAYING_SEED = 2  # not that of the weighing, whose sample would hold these very games
_DRAWN_SHEETS = 500
_UNLUCKY = 0.2  # the share of sheets that may fall short
_DECISIVE = 20  # in log-likelihood: a game that counts for more settles the matter no better
_LUCK = 3  # standard errors
_ROUND_NUMBERS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 1_000, 2_000)


def _many_like(game: Game, sheet: PlaytestSheet) -> PlaytestSheet:
    rows = len(sheet.games) + sum(len(log.turns) for log in sheet.logs)
    sheets = replicas(game, sheet, max(_PLAYED_ROWS // rows, 1), _PLAYING_SEED)
    games = tuple(one for each in sheets for one in each.games)
    logs = tuple(log for each in sheets for log in each.logs)
    return PlaytestSheet(sheet.file, games, logs)


def _leads(right: Game, rival: Game, sheet: PlaytestSheet) -> Floats:
    """By game of the sheet: the logarithm of how many times likelier `right` makes it."""
    weighed = []
    for game in (right, rival):
        scales = scales_for(game, sheet)
        weighed.append(scales.weigh(scales.stages(game), seed=1))
    with np.errstate(invalid="ignore"):  # a row that neither can produce favors neither
        leads = np.nan_to_num(weighed[0].log_chances - weighed[1].log_chances)
    leads = leads.clip(-_DECISIVE, _DECISIVE)
    if sheet.logs:
        leads = np.add.reduceat(leads, np.cumsum([0, *(len(log.turns) for log in sheet.logs[:-1])]))
    return _steadied(leads) if all(one.is_exact for one in weighed) else leads


def _steadied(leads: Floats) -> Floats:
    """A small mean is lost in the luck of the sample, and this takes most of that luck out.

    The mean of exp(-lead) is known to be 1, unless the rival has games that the other never plays.
    """
    excess = float(logsumexp(-leads) - np.log(len(leads)))
    is_luck = abs(excess) < _LUCK * leads.std() / np.sqrt(len(leads))
    return leads + excess if is_luck else leads


def games_to_part(
    right: Game, rival: Game, ranges: Ranges | None, sheet: PlaytestSheet, lead: float
) -> int | None:
    """Before 4 sheets in 5 give `right` such a `lead` in log-likelihood. None, if very many.

    The rival's `ranges` are fitted anew, as they would be to the games that are yet to come.
    """
    played = _many_like(right, sheet)
    if ranges:
        rival = fit(rival, played, ranges, intervals=False, roughly=True).game
    leads = _leads(right, rival, played)
    dice = np.random.default_rng(1)
    most = 2 * len(leads)  # of any more, these games can say nothing
    for games in (one for one in _ROUND_NUMBERS if one <= most):
        sums = dice.choice(leads, (_DRAWN_SHEETS, games)).sum(axis=1)
        if np.quantile(sums, _UNLUCKY) >= lead:
            return games
    return None
