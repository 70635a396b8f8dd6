"""Read the tables that every kind of game shares: [money]'s purse, and [players]."""

from autotune.core import limits
from autotune.core.section import Section, shown
from autotune.process.seats import Players, Purse

TOGETHER = "together"
PURSE_KEYS = ("start", "on_bankrupt", "win_at", "broke_at_zero")
_ONLY_FOR_RULES = {
    "teams": (
        "Remove it. A team's chance can be one of your [figures]: "
        """first_team = 'figure("seat_wins.1") + figure("seat_wins.3")'."""
    ),
    "roles": "Remove it, or write the game as [rules].",
}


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
    players = top.table("players")
    for key, fix in _ONLY_FOR_RULES.items():
        if key in players and key not in more_keys:
            players.fail(key, f"only a game of [rules] can have {key}.", fix)
    players.only("count", "seconds_per_move", *more_keys)
    seconds = players.positive("seconds_per_move") if "seconds_per_move" in players else None
    count = players.whole("count", low=1, high=limits.PLAYERS)
    roles = players.text("roles") if "roles" in players else None
    return Players(count, seconds, _read_teams(players, count), roles)


def _read_teams(players: Section, count: int) -> tuple[tuple[int, ...], ...]:
    given = players.value("teams", [])
    if given == TOGETHER:
        return (tuple(range(count)),)
    if not isinstance(given, list) or not all(isinstance(team, list) and team for team in given):
        fix = f'List the seats of each, as in [[1, 3], [2, 4]]; or write "{TOGETHER}".'
        players.fail("teams", f"{shown(given)} gives no teams.", fix)
    seats = [seat for team in given for seat in team]
    for seat in seats:
        if type(seat) is not int or not 1 <= seat <= count:
            players.clash("teams", f"there is no seat {shown(seat)}.", f"Use 1 to {count}.")
        if seats.count(seat) > 1:
            players.fail("teams", f"seat {seat} is given twice.", "Put it in one team.")
    return tuple(tuple(sorted(seat - 1 for seat in team)) for team in given)
