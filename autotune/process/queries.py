"""What can be asked of a game. A metric is a formula of these, and knows no method.

The solver, the simulator and the search's steering each answer queries, and know no metric by name.
Unless a query speaks of the purse or the table, it is about one pawn whose money never runs out.
In a game of rules, each is about the whole table.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from autotune.process.names import Ending

Where = tuple[int, ...]  # places


@dataclass(frozen=True)
class Tally:
    """Something that adds up over a game: one of `names.TALLIES`, or the acts of a kind of piece.

    With `where`, only the moves begun there count, or the pieces that lie there.
    """

    name: str
    where: Where | None = None


@dataclass(frozen=True)
class Named(Tally):
    """One that the designer has named: in the rules, or on a card or a square."""


@dataclass(frozen=True)
class Option(Tally):
    """The choices that offer the option with this name, or those in which it is taken."""

    taken: bool = False
    question: str = ""  # so that only the choices that ask it count


@dataclass(frozen=True)
class Counter:
    """As one number. A list counts by its sum, and the players' own by their mean."""

    name: str
    seat: int | None = None  # this and the next count from 1
    entry: int | None = None


@dataclass(frozen=True)
class RoleOf(Counter):
    """A seat's role, as the number of its label."""

    name: str = "role"


MOVES, TURNS, COST, ROLLED = map(Tally, ("moves", "turns", "cost", "rolled"))
PAYOUT, ROUNDS, DECISIONS = map(Tally, ("payout", "rounds", "decisions"))
Target = Where | Tally  # some places to get to, or a tally to add to


def _with(
    operator: str, swapped: bool = False
) -> Callable[["Formula", "Formula | float | Fraction"], "Formula"]:
    return lambda own, other: Combined(operator, (other, own) if swapped else (own, other))


class Formula:
    """Queries and numbers, combined by + - * / and `sqrt`."""

    def queries(self) -> Iterator["Query"]:
        raise NotImplementedError

    def __pow__(self, power: float) -> "Formula":
        assert power == 0.5, "a formula takes no power but the square root"
        return sqrt(self)

    __add__ = _with("+")
    __radd__ = _with("+", swapped=True)
    __sub__ = _with("-")
    __rsub__ = _with("-", swapped=True)
    __mul__ = _with("*")
    __rmul__ = _with("*", swapped=True)
    __truediv__ = _with("/")
    __rtruediv__ = _with("/", swapped=True)


@dataclass(frozen=True)
class Combined(Formula):
    operator: str  # one of `metrics.formulas.OPERATORS`, or "sqrt"
    operands: tuple[Formula | float | Fraction, ...]

    def queries(self) -> Iterator["Query"]:
        for operand in self.operands:
            if isinstance(operand, Formula):
                yield from operand.queries()


def sqrt(formula: Formula) -> Formula:
    return Combined("sqrt", (formula,))


@dataclass(frozen=True)
class Query(Formula):
    def queries(self) -> Iterator["Query"]:
        yield self


def substituted(formula: Formula, other: Callable[[Query], Formula]) -> Formula:
    if isinstance(formula, Query):
        return other(formula)
    assert isinstance(formula, Combined)
    parts = (substituted(f, other) if isinstance(f, Formula) else f for f in formula.operands)
    return Combined(formula.operator, tuple(parts))


# Seen without playing


@dataclass(frozen=True)
class Seen(Query):
    """One of `names.CROSSINGS` to `names.CHANGE`. It brings its own answer, if it has one."""

    what: int
    value: float | None = None


@dataclass(frozen=True)
class Held(Query):
    """The whole number in one cell of a search's candidate."""

    cell: int


# Chances


@dataclass(frozen=True)
class Ends(Query):
    """The chance of an ending. NONE is the chance never to end."""

    ending: Ending


@dataclass(frozen=True)
class EndsAt(Query):
    where: Where


@dataclass(frozen=True)
class EndsWithin(Query):
    ending: Ending
    moves: int


@dataclass(frozen=True)
class LiesOn(Query):
    """The chance to be on one of some places after so many moves."""

    where: Where
    moves: int


@dataclass(frozen=True)
class OverWithin(Query):
    """The chance of any ending, in so many turns or fewer."""

    turns: int


@dataclass(frozen=True)
class Reaches(Query):
    """The chance ever to land on, or be carried to, one of some places; or to add to a tally."""

    where: Target


# Totals


@dataclass(frozen=True)
class Total(Query):
    """A tally's mean over a whole game."""

    tally: Tally


@dataclass(frozen=True)
class TotalToFinish(Query):
    """The same among those who finish."""

    tally: Tally


@dataclass(frozen=True)
class TotalWithin(Query):
    tally: Tally
    moves: int


@dataclass(frozen=True)
class TotalUntil(Query):
    """Until a target is first reached, among those who do reach it."""

    tally: Tally
    where: Target


@dataclass(frozen=True)
class Final(Query):
    """A counter's mean at the end, among the games that end."""

    counter: Counter


@dataclass(frozen=True)
class LeastChosen(Query):
    """The least `chosen` of the named options that are ever offered."""


@dataclass(frozen=True)
class Skill(Query):
    """What best play gains over random play."""


@dataclass(frozen=True)
class Worth(Query):
    """What a side that plays its best loses, if it may not take an option."""

    option: Option


@dataclass(frozen=True)
class WorthOfAll(Query):
    """The least or the most `Worth` of the named options."""

    most: bool


@dataclass(frozen=True)
class PieceUse(Query):
    """The least or the most, over all pieces or those of one kind, of the times that it acts."""

    most: bool
    kind: str | None = None


# Distributions


@dataclass(frozen=True)
class Variance(Query):
    tally: Tally


@dataclass(frozen=True)
class Percentile(Query):
    """The least total that this share of games stays within."""

    tally: Tally
    share: Fraction


@dataclass(frozen=True)
class PlaceAfter(Query):
    """The mean number of the pawn's place."""

    moves: int


@dataclass(frozen=True)
class FewestMoves(Query):
    """That can reach the finish."""


@dataclass(frozen=True)
class Unreached(Query):
    """How many places no pawn can get to."""


# The long run


@dataclass(frozen=True)
class LongRun(Query):
    """The share of moves that end on some places. A game that is over stays on its ending."""

    where: Where


@dataclass(frozen=True)
class Rate(Query):
    """One tally for each unit of another: over a game, or if it may not end, in the long run.

    There, each game that goes on for ever counts for as many turns as any other.
    """

    tally: Tally
    per: Tally


def chosen(option: str, question: str = "") -> Rate:
    """Of the choices that offer it beside another option, the share in which it is taken."""
    offered = Option(option, question=question)
    return Rate(replace(offered, taken=True), per=offered)


# With the starting money


@dataclass(frozen=True)
class PurseEnds(Query):
    """The chance that the first purse ends at the FINISH, or BANKRUPT."""

    ending: Ending


@dataclass(frozen=True)
class PurseMoves(Query):
    """The mean moves really played, over all restarts."""


@dataclass(frozen=True)
class BankruptWithin(Query):
    moves: int


@dataclass(frozen=True)
class BalanceAfter(Query):
    moves: int


@dataclass(frozen=True)
class MoneyFor(Query):
    """The least starting money with which this share finishes on the first purse."""

    share: Fraction


# At the table, under all the rules


@dataclass(frozen=True)
class SeatWins(Query):
    """The chance that a seat wins, alone or with its team."""

    seat: int  # from 1


@dataclass(frozen=True)
class WinsAs(Query):
    """The chance to win of the player who has a role, in the games where somebody has it."""

    role: str
    dealt: Fraction  # the chance of such a game
    against: str | None = None  # the other player's role, if only those games count


@dataclass(frozen=True)
class Gap(Query):
    """The largest distance of any chance from its fair share, which is the mean of its group."""

    groups: tuple[tuple[Query, ...], ...]

    def as_formula(self) -> Formula:
        """It has the same value. But if that is sampled, it has no honest interval."""
        distances = (
            Combined("abs", (chance - Combined("sum", group) / len(group),))
            for group in self.groups
            for chance in group
        )
        return Combined("max", tuple(distances))


@dataclass(frozen=True)
class NobodyWins(Query):
    """A game that never ends is won by nobody."""


@dataclass(frozen=True)
class TablePercentile(Query):
    what: Literal["rounds", "moves"]
    share: Fraction


@dataclass(frozen=True)
class TableTotal(Query):
    """A mean until one player finishes or all are out. The moves are all the players'."""

    what: Literal["rounds", "moves", "meetings", "lead_changes"]


AT_THE_TABLE = (SeatWins, WinsAs, Gap, NobodyWins, TableTotal, TablePercentile)
NOT_OF_A_LONE_PAWN = (*AT_THE_TABLE, Skill, Worth, WorthOfAll)
WITH_THE_PURSE = (PurseEnds, PurseMoves, BankruptWithin, BalanceAfter, MoneyFor)


def on_one_chain(query: Query) -> Query:
    """The same question, where one Chain is the whole table's game."""
    match query:
        case TableTotal(what):
            return Total(Tally(what))
        case TablePercentile(what, share):
            return Percentile(Tally(what), share)
    return query
