"""Read the tables that every kind of game shares: [money]'s purse, and [players]."""

from autotune.core import limits
from autotune.core.section import Section
from autotune.process.seats import Players, Purse

PURSE_KEYS = ("start", "on_bankrupt", "win_at", "broke_at_zero")


def read_purse(top: Section, has_amounts: bool) -> Purse | None:
    """None for a game in which money plays no part."""
    if "money" not in top and not has_amounts:
        return None
    money = top.table("money")
    on_bankrupt = money.choice("on_bankrupt", ("out", "restart", "pay_what_you_can"), "out")
    reserve = int(money.flag("broke_at_zero"))
    if reserve and on_bankrupt == "pay_what_you_can":
        money.fail("broke_at_zero", "nobody goes broke in this game.", "Change `on_bankrupt`.")
    if "win_at" in money:
        start = money.whole("start", low=0)
        return Purse(start, on_bankrupt, money.whole("win_at", low=start + 1), reserve)
    return Purse(
        money.whole("start", low=0) if "start" in money else None, on_bankrupt, None, reserve
    )


def read_players(top: Section, *more_keys: str) -> Players | None:
    if "players" not in top:
        return None
    players = top.table("players").only("count", "seconds_per_move", *more_keys)
    seconds = players.positive("seconds_per_move") if "seconds_per_move" in players else None
    return Players(players.whole("count", low=1, high=limits.PLAYERS), seconds)
