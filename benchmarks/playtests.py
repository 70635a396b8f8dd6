"""Fitting a playtest sheet: its speed beside hmmlearn, and how often its intervals cover.

The sheets are drawn by plain code here, and not by autotune.
"""

import numpy as np
from scipy import optimize, stats

import autotune
from autotune.playtests.fitting.fit import fit
from autotune.playtests.sheet import PlayedGame, PlayedTurn, PlaytestSheet, TurnLog
from benchmarks.measure import ROOT, agree, best_time, versus

_GAMES = ROOT / "tests" / "reference" / "playtests"
_ANY_CHANCE = (0.01, 0.99)
_GAP = 0  # in place of a face that nobody wrote down
_GAPS = 0.1  # their share
_SWAP = 0.1  # the chance that the dealer swaps the dice
_SIX = 0.6
_LUCK = 0.25
_PATIENCE = 8  # turns, after which a game of the lock is broken off


def _faces(dice, turns):
    is_loaded = np.cumsum(dice.random(turns) < _SWAP) % 2
    is_six = dice.random(turns) < np.where(is_loaded, _SIX, 1 / 6)
    faces = np.where(is_six, 6, dice.integers(1, 6, turns))
    return np.where(dice.random(turns) < _GAPS, _GAP, faces)


def _log_of(faces):
    turns = (
        PlayedTurn(row, {} if face == _GAP else {"face": float(face)})
        for row, face in enumerate(faces.tolist(), 2)
    )
    return PlaytestSheet("dealer.csv", logs=(TurnLog("1", tuple(turns)),))


def _by_hmmlearn(faces):
    """A gap is one more symbol, as likely with either die. Baum-Welch would give no interval."""
    from hmmlearn.hmm import CategoricalHMM

    model = CategoricalHMM(2, n_features=7, implementation="scaling")
    model.startprob_ = np.array([1 - _SWAP, _SWAP])
    model.transmat_ = np.array([[1 - _SWAP, _SWAP], [_SWAP, 1 - _SWAP]])
    symbols = faces[:, None]

    def height(six):
        written = np.array([[1 / 6] * 6, [(1 - six) / 5] * 5 + [six]]) * (1 - _GAPS)
        model.emissionprob_ = np.column_stack([[_GAPS] * 2, written])
        return model.score(symbols)

    peak = optimize.minimize_scalar(
        lambda six: -height(six), bounds=_ANY_CHANCE, options={"xatol": 1e-6}
    )
    least = -peak.fun - stats.chi2.ppf(0.95, 1) / 2
    ends = [
        optimize.brentq(lambda six: height(six) - least, peak.x, end, xtol=1e-6)
        for end in _ANY_CHANCE
    ]
    return [peak.x, *ends]


def fitting(tiny):
    turns = 500 if tiny else 10_000
    faces = _faces(np.random.default_rng(1), turns)
    game = autotune.load_game(_GAMES / "dealer.toml")
    sheet = _log_of(faces)

    def ours():
        found = fit(game, sheet, {"numbers.six": _ANY_CHANCE}).values["numbers.six"]
        return [found.value, *found.interval]

    agree(ours(), _by_hmmlearn(faces), 1e-5)
    budget = 0 if tiny else 2
    times = best_time(ours, budget), best_time(lambda: _by_hmmlearn(faces), budget)
    work = f"A value and its interval, from a log of {turns:,} turns with gaps"
    yield versus(work, "hmmlearn", *times, target=1)


def _locks(dice, games):
    lengths = dice.geometric(_LUCK, games).tolist()
    rows = (
        PlayedGame(row, {"turns": min(turns, _PATIENCE)}, {}, is_finished=turns <= _PATIENCE)
        for row, turns in enumerate(lengths, 2)
    )
    return PlaytestSheet("lock.csv", tuple(rows))


def _cases():
    """The sheet in words, its game, a way to draw one, and the true values."""
    lock = autotune.load_game(_GAMES / "lock.toml")
    dealer = autotune.load_game(_GAMES / "dealer.toml")
    yield "40 games, some broken off", lock, lambda dice: _locks(dice, 40), {"numbers.luck": _LUCK}
    yield "600 turns, with gaps and a hidden die", dealer, _dealt(600), {"numbers.six": _SIX}


def _dealt(turns):
    return lambda dice: _log_of(_faces(dice, turns))


def covering(tiny):
    sheets = 2 if tiny else 400
    for words, game, drawn, truth in _cases():
        ranges = dict.fromkeys(truth, _ANY_CHANCE)
        fits = [fit(game, drawn(np.random.default_rng(seed)), ranges) for seed in range(sheets)]
        for path, true in truth.items():
            intervals = [one.values[path].interval for one in fits]
            covered = sum(low <= true <= high for low, high in intervals)
            low, high = stats.binomtest(covered, sheets).proportion_ci()
            yield {
                "sheet": words,
                "value": path,
                "sheets": sheets,
                "intervals that cover": f"{covered / sheets:.1%} ({low:.1%} to {high:.1%})",
                "target": f"95%, {'met' if low <= 0.95 <= high else 'missed'}",
            }
