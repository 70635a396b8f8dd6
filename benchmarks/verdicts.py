"""How often `autotune playtests` is wrong, on seeded sheets that plain Python has played."""

from functools import partial

from scipy.stats import binomtest

from autotune.playtests.verdict import verdict_of
from tests.helpers import game
from tests.playtests import tables

REPLICAS = 199  # fewer than a user gets, to save time. The test is at 5% with any number
TRUE_SHEETS = {
    "5 games of a lock": (tables.LOCK, partial(tables.lock_games, 5)),
    "40 games of a lock, some broken off": (
        tables.LOCK,
        partial(tables.lock_games, 40, patience=(3, 12)),
    ),
    "30 games of Pig, five columns with gaps": (
        tables.PIG,
        partial(tables.pig_games, 30, gaps=0.2),
    ),
    "20 races of three pawns": (tables.RACE, partial(tables.race_games, 20)),
    "5 logs of Pig, with gaps": (tables.PIG, partial(tables.pig_logs, 5)),
    "2 logs of a hidden die, with gaps": (tables.DEALER, partial(tables.dealer_logs, 2)),
}


def _row(text, sheet_of, sheets):
    loaded = game(text)
    verdicts = (verdict_of(loaded, sheet_of(seed), seed, REPLICAS) for seed in range(sheets))
    refused = sum(not verdict.agrees for verdict in verdicts)
    low, high = binomtest(refused, sheets).proportion_ci()
    return {
        "sheets": sheets,
        "refused": f"{refused / sheets:.1%}",
        "95% interval": f"{low:.1%} to {high:.1%}",
    }


def verdicts(tiny):
    """A true game should be refused by 5% of its sheets."""
    for name, (text, sheet_of) in TRUE_SHEETS.items():
        sheets = 200 if "five columns" in name else 400  # those take far longer to weigh
        yield {"a true game's sheet": name} | _row(text, sheet_of, 3 if tiny else sheets)


def settling(tiny):
    """With the games that a small sheet asks for, 80% of sheets should show a length 10% off."""
    few = verdict_of(game(tables.LOCK), tables.lock_games(10, seed=1))
    games = few.games + few.doubts[0].more_games
    for factor in (0.9, 1.1):
        sheet_of = partial(tables.lock_games, games, luck=0.2 / factor)
        name = f"{games:,} games of a lock, {factor} times as long"
        yield {"a wrong game's sheet": name} | _row(tables.LOCK, sheet_of, 1 if tiny else 50)
