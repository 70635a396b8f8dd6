"""Every metric. A new one is a function here, and a row in docs/metrics.md."""

from fractions import Fraction
from itertools import combinations
from math import comb

from autotune.games.game import Game
from autotune.metrics.registry import metric
from autotune.process import names
from autotune.process import queries as ask
from autotune.process.names import Ending
from autotune.process.queries import COST, MOVES, ROLLED, TURNS, Formula, Tally, Target, Where, sqrt
from autotune.process.seats import game_refinement

# Played as if money never ran out


@metric(title="Moves in a game")
def moves(game: Game) -> Formula:
    """mean moves until the game is over"""
    return ask.Total(MOVES)


@metric(title="Spread of the moves")
def moves_sd(game: Game) -> Formula:
    """standard deviation of those moves"""
    return sqrt(ask.Variance(MOVES))


@metric(title="Shortest game, in moves")
def moves_min(game: Game) -> Formula:
    """fewest moves that reach the finish"""
    return ask.FewestMoves()


@metric(title="Moves of those who finish")
def moves_to_finish(game: Game) -> Formula:
    """mean moves of the players who finish"""
    return ask.TotalToFinish(MOVES)


@metric("percent", title="Moves that {}% of games stay within")
def moves_percentile(game: Game, share: Fraction) -> Formula:
    """moves within which {}% of games are over"""
    return ask.Percentile(MOVES, share)


@metric(title="Turns in a game")
def turns(game: Game) -> Formula:
    """mean turns, missed ones too"""
    return ask.Total(TURNS)


@metric(title="Spread of the turns")
def turns_sd(game: Game) -> Formula:
    """standard deviation of those turns"""
    return sqrt(ask.Variance(TURNS))


@metric("percent", title="Turns that {}% of games stay within")
def turns_percentile(game: Game, share: Fraction) -> Formula:
    """turns within which {}% of games are over"""
    return ask.Percentile(TURNS, share)


@metric("moves", chance=True, title="Over within {} turns")
def turns_within(game: Game, count: int) -> Formula:
    """chance that the game is over within {} turns"""
    return ask.OverWithin(count)


@metric(needs="solo", chance=True, title="Chance to win", with_teams="chance that the players win")
def wins(game: Game) -> Formula:
    """chance that the player wins"""
    if not game.has_pawns:
        return ask.SeatWins(1)
    has_purse = game.purse and game.purse.start is not None
    return ask.PurseEnds(Ending.FINISH) if has_purse else ask.Ends(Ending.FINISH)


@metric(chance=True, title="Chance to finish")
def finish(game: Game) -> Formula:
    """chance to finish"""
    return ask.Ends(Ending.FINISH)


@metric(chance=True, title="Fall into a hole")
def black_hole(game: Game) -> Formula:
    """chance to fall into a hole"""
    return ask.Ends(Ending.HOLE)


@metric(chance=True, title="Games that never end")
def never_ends(game: Game) -> Formula:
    """chance to go on for ever"""
    return ask.Ends(Ending.NONE)


@metric("moves", chance=True, title="Finish within {} moves")
def finish_within(game: Game, count: int) -> Formula:
    """chance to have finished after {} moves"""
    return ask.EndsWithin(Ending.FINISH, count)


@metric("moves", chance=True, title="Fall into a hole within {} moves")
def lost_within(game: Game, count: int) -> Formula:
    """chance to be in a hole after {} moves"""
    return ask.EndsWithin(Ending.HOLE, count)


@metric("moves", "board", title="Square after {} moves")
def square_after(game: Game, count: int) -> Formula:
    """mean square after {} moves"""
    return ask.PlaceAfter(count)


@metric(needs="money", title="Money spent in a game")
def cost(game: Game) -> Formula:
    """mean net spending in a game"""
    return ask.Total(COST)


@metric("moves", "money", title="Money spent in {} moves")
def cost_after(game: Game, count: int) -> Formula:
    """mean net spending in the first {} moves"""
    return ask.TotalWithin(COST, count)


@metric("percent", "money", title="Spending that {}% of games stay within")
def cost_percentile(game: Game, share: Fraction) -> Formula:
    """net spending that {}% of games stay within"""
    return ask.Percentile(COST, share)


@metric("place", "pawn", title="Moves begun on {}")
def visits(game: Game, where: Where) -> Formula:
    """mean moves begun on {}"""
    return ask.Total(Tally("moves", where))


@metric("mouth", "portals", title="Rides from square {}")
def portal_use(game: Game, where: Where) -> Formula:
    """mean rides a game from {}"""
    return ask.Total(Tally("portal", where))


@metric(needs="portals", title="Rides on the least used portal")
def portal_use_min(game: Game) -> Formula:
    """mean rides a game on the least used portal"""
    return ask.PieceUse(most=False, kind="portal")


@metric(needs="portals", title="Rides on the most used portal")
def portal_use_max(game: Game) -> Formula:
    """mean rides a game on the most used portal"""
    return ask.PieceUse(most=True, kind="portal")


@metric(needs="pieces", title="Uses of the least used piece")
def piece_use_min(game: Game) -> Formula:
    """mean times a game that the least used piece acts"""
    return ask.PieceUse(most=False)


@metric(needs="pawn", title="Squares that nobody can reach")
def unreachable_squares(game: Game) -> Formula:
    """squares that no pawn can get to"""
    return ask.Unreached()


@metric(needs="board", title="Squares rolled in a turn")
def squares_per_turn(game: Game) -> Formula:
    """mean squares rolled in a turn"""
    return ask.Rate(ROLLED, per=TURNS)


# Getting somewhere


@metric("place", chance=True, title="Games that end at {}")
def ends_at(game: Game, where: Where) -> Formula:
    """chance that the game ends at {}"""
    return ask.EndsAt(where)


@metric("target", chance=True, title="Chance to get to {}")
def reach(game: Game, where: Target) -> Formula:
    """chance ever to get to {}"""
    return ask.Reaches(where)


@metric("target", title="Moves to get to {}")
def moves_to(game: Game, where: Target) -> Formula:
    """mean moves until first getting to {}"""
    return ask.TotalUntil(MOVES, where)


@metric("target", title="Turns to get to {}")
def turns_to(game: Game, where: Target) -> Formula:
    """mean turns until first getting to {}"""
    return ask.TotalUntil(TURNS, where)


@metric("target", "money", title="Money spent to get to {}")
def cost_to(game: Game, where: Target) -> Formula:
    """mean net spending until first getting to {}"""
    return ask.TotalUntil(COST, where)


@metric("place", "pawn", chance=True, title="Time spent on {}")
def long_run(game: Game, where: Where) -> Formula:
    """share of moves that end on {} in the long run"""
    return ask.LongRun(where)


# Tallies and counters


@metric("tally", title="Total {} in a game")
def total(game: Game, tally: Tally) -> Formula:
    """mean {} in a game"""
    return ask.Total(tally)


@metric("tally", title="Spread of the total {}")
def total_sd(game: Game, tally: Tally) -> Formula:
    """standard deviation of a game's {}"""
    return sqrt(ask.Variance(tally))


@metric("tally and percent", title="Total {} that {}% of games stay within")
def total_percentile(game: Game, tally: Tally, share: Fraction) -> Formula:
    """{} that {}% of games stay within"""
    return ask.Percentile(tally, share)


@metric("tally", title="{} in a turn")
def per_turn(game: Game, tally: Tally) -> Formula:
    """mean {} in a turn"""
    return ask.Rate(tally, per=TURNS)


@metric("counter", "counters", title="{} at the end")
def final(game: Game, counter: ask.Counter) -> Formula:
    """mean {} when the game is over"""
    return ask.Final(counter)


# Choices


@metric(needs="choices", title="Choices in a game")
def decisions(game: Game) -> Formula:
    """mean choices in a game that have two options or more"""
    return ask.Total(ask.DECISIONS)


@metric("option", "choices", chance=True, title="How often {} is chosen")
def chosen(game: Game, option: ask.Option) -> Formula:
    """share in which {} is taken, where it is a free choice"""
    return ask.chosen(option.name, option.question)


@metric(needs="choices", chance=True, title="How often the least liked option is chosen")
def option_use_min(game: Game) -> Formula:
    """that share, for the option that is taken least"""
    return ask.LeastChosen()


@metric("option", "choices", title="What {} is worth")
def worth(game: Game, option: ask.Option) -> Formula:
    """what best play loses if it may not take {}"""
    return ask.Worth(option)


@metric(needs="choices", title="Worth of the least needed option")
def worth_min(game: Game) -> Formula:
    """the least that any option is worth; 0 if nobody needs one of them"""
    return ask.WorthOfAll(most=False)


@metric(needs="choices", title="Worth of the most needed option")
def worth_max(game: Game) -> Formula:
    """the most that any option is worth"""
    return ask.WorthOfAll(most=True)


@metric(needs="choices", title="Gain from playing well")
def skill(game: Game) -> Formula:
    """what best play gains over random play"""
    return ask.Skill()


# With the starting money


@metric(needs="purse", chance=True, title="Finish before going broke")
def finish_before_bankruptcy(game: Game) -> Formula:
    """share who finish on their first purse"""
    return ask.PurseEnds(Ending.FINISH)


@metric(needs="purse", chance=True, title="Go broke")
def bankrupt(game: Game) -> Formula:
    """share whose first purse runs out"""
    return ask.PurseEnds(Ending.BANKRUPT)


@metric(needs="purse", title="Moves really played")
def moves_played(game: Game) -> Formula:
    """mean moves really played"""
    return ask.PurseMoves()


@metric("percent", "money", title="Money with which {}% finish")
def money_for(game: Game, share: Fraction) -> Formula:
    """least starting money with which {}% finish"""
    reserve = game.purse.reserve if game.purse else 0
    return ask.MoneyFor(share) + reserve if reserve else ask.MoneyFor(share)


@metric("moves", "purse", chance=True, title="Go broke within {} moves")
def bankrupt_within(game: Game, count: int) -> Formula:
    """chance that the first purse runs out within {} moves"""
    return ask.BankruptWithin(count)


@metric("moves", "purse", title="Money after {} moves")
def money_after(game: Game, count: int) -> Formula:
    """mean balance after {} moves"""
    assert game.purse
    if not (reserve := game.purse.reserve):
        return ask.BalanceAfter(count)
    balance = ask.BalanceAfter(count) + reserve
    return balance if game.purse.restarts else balance - ask.BankruptWithin(count) * reserve


# With several players


@metric(needs="players", title="Rounds in a game")
def rounds(game: Game) -> Formula:
    """mean rounds begun"""
    return ask.TableTotal("rounds")


@metric("percent", "players", title="Rounds that {}% of games stay within")
def rounds_percentile(game: Game, share: Fraction) -> Formula:
    """rounds within which {}% of games are over"""
    return ask.TablePercentile("rounds", share)


@metric("percent", "seconds", title="Minutes that {}% of games stay within")
def minutes_percentile(game: Game, share: Fraction) -> Formula:
    """time within which {}% of games are over"""
    assert game.players and game.players.seconds_per_move
    return ask.TablePercentile("moves", share) * game.players.seconds_per_move / 60


@metric(needs="seconds", title="Minutes at the table")
def minutes(game: Game) -> Formula:
    """mean time at the table"""
    assert game.players and game.players.seconds_per_move
    return ask.TableTotal("moves") * game.players.seconds_per_move / 60


@metric(
    needs="players",
    chance=True,
    title="First player wins",
    with_teams="chance that the first seat's team wins",
)
def first_player_wins(game: Game) -> Formula:
    """chance that the first seat wins"""
    return ask.SeatWins(1)


@metric(
    "seat",
    "players",
    chance=True,
    title="Player {} wins",
    with_teams="chance that seat {}'s team wins",
)
def seat_wins(game: Game, seat: int) -> Formula:
    """chance that seat {} wins"""
    return ask.SeatWins(seat)


@metric(needs="rivals", chance=True, title="Unfairness of the seats")
def seat_gap(game: Game) -> Formula:
    """largest distance of a seat's chance from its fair share"""
    return ask.Gap((tuple(ask.SeatWins(side[0] + 1) for side in game.sides),))


@metric(chance=True, title="Nobody wins")
def nobody_wins(game: Game) -> Formula:
    """chance that the game has no winner"""
    return ask.NobodyWins() if game.players or not game.has_pawns else 1 - wins(game)


@metric(needs="meets", title="Meetings in a game")
def meetings(game: Game) -> Formula:
    """mean times a game that a move ends on another pawn"""
    return ask.TableTotal("meetings")


@metric(needs="race", title="Changes of leader")
def lead_changes(game: Game) -> Formula:
    """mean changes of leader"""
    return ask.TableTotal("lead_changes")


@metric(needs="race", title="Game refinement")
def refinement(game: Game) -> Formula:
    """game refinement: the root of the lead changes, over all moves"""
    return game_refinement(ask.TableTotal("lead_changes"), ask.TableTotal("moves"))


# With roles


@metric("role", "roles", chance=True, title="{} wins")
def role_wins(game: Game, role: str) -> ask.Query:
    """chance to win of the player who is {}"""
    return ask.WinsAs(role, dealt=Fraction(game.seats, len(game.roles)))


@metric(needs="roles", chance=True, title="Unfairness of the roles")
def role_gap(game: Game) -> Formula:
    """largest distance of a role's chance from its fair share"""
    return ask.Gap((tuple(role_wins(game, role) for role in game.roles),))


@metric("two roles", "matchups", chance=True, title="{} beats {}")
def matchup(game: Game, role: str, other: str) -> ask.Query:
    """chance that {} beats {}, averaged over who starts"""
    return ask.WinsAs(role, dealt=Fraction(1, comb(len(game.roles), 2)), against=other)


@metric(needs="matchups", chance=True, title="Unfairness of the match-ups")
def matchup_gap(game: Game) -> Formula:
    """largest distance of a match-up from an even one"""
    pairs = combinations(game.roles, 2)
    return ask.Gap(tuple((matchup(game, a, b), matchup(game, b, a)) for a, b in pairs))


# The shape of a design


@metric(needs="board", title="Portals that cross")
def crossings(game: Game) -> Formula:
    """pairs of portals that cross in the picture"""
    return ask.Seen(names.CROSSINGS, game.looks[names.CROSSINGS])


@metric(needs="board", title="Ends that a portal runs over")
def covered_ends(game: Game) -> Formula:
    """times that a portal runs over another's end in the picture"""
    return ask.Seen(names.COVERED_ENDS, game.looks[names.COVERED_ENDS])


@metric(needs="board", title="Portals that stay in one row")
def flat_portals(game: Game) -> Formula:
    """portals that begin and end in one row"""
    return ask.Seen(names.FLAT_PORTALS, game.looks[names.FLAT_PORTALS])


@metric(needs="board", title="Pieces side by side")
def touching_pieces(game: Game) -> Formula:
    """pairs of consecutive squares that are both in use"""
    return ask.Seen(names.TOUCHING_PIECES, game.looks[names.TOUCHING_PIECES])


@metric(needs="board", title="Longest empty stretch")
def longest_gap(game: Game) -> Formula:
    """most consecutive squares with nothing on them"""
    return ask.Seen(names.LONGEST_GAP, game.looks[names.LONGEST_GAP])


@metric(title="Change from the saved game")
def change(game: Game) -> Formula:
    """how far the varied values lie from the game's own"""
    return ask.Seen(names.CHANGE)
