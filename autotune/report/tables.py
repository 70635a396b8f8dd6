"""Tables about one game, as pandas frames."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from autotune.answers.answers import Answers, answers_of
from autotune.core.arrays import Ints, Numbers, gather, only
from autotune.core.errors import InputError, suggest
from autotune.core.estimate import NoValue, Undefined, Unknown
from autotune.core.section import shown
from autotune.core.words import printable
from autotune.formats.load import GameOrPath, as_game
from autotune.games.game import Game
from autotune.metrics.analysis import notes_on_playing
from autotune.metrics.signatures import Signature, arguments_of
from autotune.metrics.strength import strength_of
from autotune.process.chain import Chain
from autotune.process.names import Ending
from autotune.process.queries import MOVES, TURNS, Counter, EndsAt, Tally, Target
from autotune.report import distributions
from autotune.report.choices import choices, options, play
from autotune.report.distributions import TAIL
from autotune.report.roles import matchups, roles
from autotune.solver import spending as totals
from autotune.solver.passage import Passage
from autotune.solver.solution import Solution
from autotune.solver.timeline import Timeline

_FIRST_ROWS = 256
_MOST_ROWS = 100_000
_MOST_WORK = 10**9  # rows times moves
_A_MOVE = 1_000  # what a move costs besides its rows
_PURSES = 50  # sums to try, where each takes a solve of its own
_NEARLY_ALL = 0.99  # of those who can finish: the curve of starting money goes that far
_MATRIX_STATES = 5_000
_MOST_COUNTERS = 24


def _labels(chain: Chain, places: Iterable[int]) -> list[str | int]:
    return [chain.places.label(p) if chain.places.labels else int(p) for p in places]


def _log_to_the_end(passage: Passage) -> pd.DataFrame:
    """By move, the chance of each Ending, in a column with its name."""
    timeline = Timeline(passage.chain)
    endless = passage.chance(passage.trapped)
    most = min(_MOST_ROWS, timeline.longest)
    moves = _FIRST_ROWS
    watched = np.array([passage.chain.ending == ending for ending in Ending])
    while True:
        log = timeline.log(min(moves, most), watched)
        done = log[:, Ending.NONE] <= endless + TAIL
        if done.any() or moves >= most:
            rows = int(done.argmax()) + 1 if done.any() else len(log)
            return pd.DataFrame(log[:rows], columns=[ending.name for ending in Ending])
        moves *= 4


def length(game: Game, answers: Answers) -> pd.DataFrame:
    """the chance that the game ends at each move, and by then"""
    if not answers.solution:
        return distributions.frame_of(answers, MOVES).rename(columns={"at_most": "over"})
    log = _log_to_the_end(answers.solution.passage)
    over = log["FINISH"] + log["HOLE"] + log["BANKRUPT"] + log["HELD"]
    columns = {"moves": np.arange(len(log)), "chance": np.diff(over, prepend=0), "over": over}
    return pd.DataFrame(columns | {"finished": log["FINISH"], "lost": log["HOLE"]})


def turns(game: Game, answers: Answers) -> pd.DataFrame:
    """the chance that the game ends in each turn, and by then"""
    return distributions.frame_of(answers, TURNS).rename(columns={"at_most": "over"})


def total(game: Game, answers: Answers, tally: Tally) -> pd.DataFrame:
    """the distribution of a tally's total in a game"""
    return distributions.frame_of(answers, tally)


def final(game: Game, answers: Answers, counter: Counter) -> pd.DataFrame:
    """the distribution of a counter when the game is over"""
    return distributions.frame_of(answers, counter)


def timeline(game: Game, answers: Answers, moves: int) -> pd.DataFrame:
    """the mean square and spending, or each counter's mean, after each of the first K moves"""
    if not (game.has_pawns and answers.solution):
        return counters_over_time(game, answers, moves)
    frame = pawn_over_time(answers.solution, moves)
    if game.counters:
        counters = counters_over_time(game, answers, moves).drop(columns=["moves", "playing"])
        frame = frame.join(counters, rsuffix=" (counter)")
    return frame


def counters_over_time(game: Game, answers: Answers, moves: int) -> pd.DataFrame:
    is_by_seat = game.seats > 1 and not game.has_pawns
    counters = {
        f"{name}.{seat}" if seat else name: Counter(name, seat)
        for name, counter in game.counters.items()
        for seat in (range(1, game.seats + 1) if counter.is_own and is_by_seat else [None])
    }
    counters = dict(list(counters.items())[:_MOST_COUNTERS])
    if moves > _MOST_ROWS:
        raise Unknown("is out of reach: that is too many moves.")
    playing, means = answers.over_time(list(counters.values()), moves)
    frame = pd.DataFrame({"moves": np.arange(moves + 1), "playing": playing})
    names = [f"{name} (counter)" if name in frame else name for name in counters]
    return frame.join(pd.DataFrame(means, columns=names))


def pawn_over_time(game: Solution, moves: int) -> pd.DataFrame:
    chain = game.chain
    next_cost = gather(chain.source, chain.chance * chain.cost, chain.size)
    playing, place, cost = game.timeline.log(
        moves, np.array([chain.ending == 0, chain.place, next_cost])
    ).T
    frame = pd.DataFrame({"moves": np.arange(moves + 1), "playing": playing})
    if chain.places.is_track:
        frame["square"] = place
    if chain.purse:
        frame["spent"] = np.append(0, np.cumsum(cost[:-1]))
    return frame


def after(game: Solution, moves: int) -> pd.DataFrame:
    """where the pawn is after K moves, and the mean spending of those who are there"""
    chain = game.chain
    chance = _by_place(chain, game.timeline.mass_after(moves))
    frame = _place_frame(chain, chance=chance)
    if chain.purse:
        if moves * (len(chain.source) + _A_MOVE) > _MOST_WORK:
            raise Unknown("is out of reach: that is too many moves.")
        mass = only(chain.size, chain.start).astype(float)
        spent = np.zeros(chain.size)
        over = chain.ending != 0
        for _ in range(moves):
            flow = mass[chain.source] * chain.chance
            carried = spent[chain.source] * chain.chance + flow * chain.cost
            mass = mass * over + gather(chain.target, flow, chain.size)
            spent = spent * over + gather(chain.target, carried, chain.size)
        frame["spent"] = _by_place(chain, spent) / np.where(chance > 0, chance, np.nan)
    return frame


def _by_place(chain: Chain, by_state: Numbers) -> Numbers:
    numbers = chain.places.numbers
    return gather(chain.place, by_state, numbers.stop)[numbers.start :]


def _place_frame(chain: Chain, **columns: Numbers) -> pd.DataFrame:
    return pd.DataFrame({chain.places.noun: _labels(chain, chain.places.numbers), **columns})


def _usage(game: Solution) -> tuple[Numbers, str, str]:
    """How much each row is used: in a game, or where none ever ends, in a move."""
    chain = game.chain
    passage = game.passage
    if not chain.ending.any():
        return passage.long_run[chain.source] * chain.chance, "long_run", "spending_per_move"
    return np.where(passage.trapped[chain.source], np.inf, passage.flow), "visits", "spending"


def _spending(chain: Chain, flow: Numbers, index: Ints, size: int) -> Numbers:
    return gather(index, np.where(chain.cost != 0, flow, 0) * chain.cost, size)


def squares(game: Solution) -> pd.DataFrame:
    """the moves begun on each square, and what they cost"""
    chain = game.chain
    flow, visits, spent = _usage(game)
    columns = {visits: _by_place(chain, gather(chain.source, flow, chain.size))}
    if chain.purse:
        columns[spent] = _by_place(chain, _spending(chain, flow, chain.source, chain.size))
    return _place_frame(chain, **columns)


def edges(game: Solution) -> pd.DataFrame:
    """the moves from each square to each other, and what they cost"""
    chain = game.chain
    stop = game.chain.places.numbers.stop
    flow, visits, spent = _usage(game)
    ends = chain.place[chain.source] * stop + chain.place[chain.target]
    pairs, index = np.unique(ends, return_inverse=True)
    frame = pd.DataFrame(
        {"from": _labels(chain, pairs // stop), "to": _labels(chain, pairs % stop)}
    )
    frame[visits] = gather(index, flow, len(pairs))
    if chain.purse:
        frame[spent] = _spending(chain, flow, index, len(pairs))
    return frame[frame[visits] > 0].reset_index(drop=True)


def pieces(game: Solution) -> pd.DataFrame:
    """the mean times a game that each piece acts"""
    rows = [(kind, at, float(uses)) for (kind, at), uses in game.uses.items()]
    return pd.DataFrame(rows, columns=["piece", "square", "uses"])


def spending(game: Solution) -> pd.DataFrame:
    """the distribution of a game's net spending"""
    amounts, within = totals.distribution(game.passage, game.chain.cost, 1 - TAIL)
    chance = np.maximum(np.diff(within, prepend=0), 0)
    frame = pd.DataFrame({"spending": amounts, "chance": chance, "at_most": within})
    return frame[(chance > 1e-11) & (within - chance < 1 - TAIL)].reset_index(drop=True)


def endings(game: Game, answers: Answers) -> pd.DataFrame:
    """each ending's chance, by the square that it is entered from"""
    if game.has_pawns:
        if not answers.solution:
            raise Unknown(f"is out of reach. The game is too large: {answers.why_too_large}")
        return _endings_of_a_pawn(answers.solution)
    places = game.places
    chances = [answers.answer(EndsAt((place,))) for place in places.numbers]
    frame = pd.DataFrame({"ending": map(places.label, places.numbers)})
    frame["chance"] = [float(chance.value or 0) for chance in chances]
    return distributions.with_intervals(frame, chances)


def _endings_of_a_pawn(game: Solution) -> pd.DataFrame:
    chain = game.chain
    flow = game.passage.flow
    rows = (chain.ending[chain.target] != 0) & (flow > 0)
    frame = pd.DataFrame(
        {
            "ending": _labels(chain, chain.place[chain.target[rows]]),
            "kind": [Ending(kind).name.lower() for kind in chain.ending[chain.target[rows]]],
            "from": _labels(chain, chain.place[chain.source[rows]]),
            "chance": flow[rows],
        }
    )
    return frame.groupby(["ending", "kind", "from"], as_index=False).sum()


def passage(game: Solution, places: Target) -> pd.DataFrame:
    """the chance to get to X first at each move, and by then"""
    reached = _log_to_the_end(game.until(places))["FINISH"]
    chance = np.diff(reached, prepend=0)
    return pd.DataFrame({"moves": np.arange(len(reached)), "chance": chance, "reached": reached})


def starting_money(game: Solution) -> pd.DataFrame:
    """the chance to finish before bankruptcy, against the starting money"""
    purse = game.purse
    most = game.passage.chance(game.ending(Ending.FINISH))
    if purse.win_at or purse.forgives or game.rules.chooser or game.rules.balance is not None:
        top = purse.win_at or (purse.start or 0) * (1 if purse.forgives else 2) + 1
        sums = np.arange(0, top, -(-top // _PURSES))
        chances = np.array([game.money.finish_with(int(start)) for start in sums])
    elif not most:
        raise Undefined("has no value: no player can finish.")
    else:
        chances = game.money.bankruptcy.curve(
            max(game.money.money_for(_NEARLY_ALL * most), purse.start or 0)
        )
        sums = np.arange(len(chances)) * game.money.bankruptcy.unit
    return pd.DataFrame({"money": sums + purse.reserve, "finish_before_bankruptcy": chances})


def matrix(game: Solution) -> pd.DataFrame:
    """the transition matrix, with the start first"""
    chain = game.chain
    if chain.size > _MATRIX_STATES:
        raise Unknown(f"is out of reach above {_MATRIX_STATES:,} positions. Use the table `edges`.")
    dense = np.diag((chain.ending != 0).astype(float))
    np.add.at(dense, (chain.source, chain.target), chain.chance)
    start = chain.start
    if chain.free[start] and chain.first[start + 1] == chain.first[start] + 1:
        start = int(chain.target[chain.first[start]])  # a game of rules begins at its first draw
    order = [start, *(state for state in range(chain.size) if state not in (start, chain.start))]
    given = pd.Series(map(chain.state_name, order))
    repeats = given.groupby(given).cumcount()
    names = [f"{name} #{n + 1}" if n else name for name, n in zip(given, repeats, strict=True)]
    return pd.DataFrame(dense[np.ix_(order, order)], pd.Index(names, name="from"), names)


class _Table(NamedTuple):
    make: Callable[..., pd.DataFrame]
    signature: Signature


_BY_SIGNATURE: dict[Signature, list[Callable[..., pd.DataFrame]]] = {
    Signature(): [length, turns, endings, matrix],
    Signature(needs="pawn"): [squares, edges, pieces],
    Signature("moves"): [timeline],
    Signature("moves", "pawn"): [after],
    Signature(needs="choices"): [choices, play, options],
    Signature(needs="roles"): [roles],
    Signature(needs="matchups"): [matchups],
    Signature("tally"): [total],
    Signature("counter", "counters"): [final],
    Signature(needs="money"): [spending, starting_money],
    Signature("target"): [passage],
}
# The rest need every position.
_MAY_BE_SAMPLED = (length, turns, total, final, timeline, endings, roles, matchups)
TABLES = {
    make.__name__: _Table(make, signature)
    for signature, makers in _BY_SIGNATURE.items()
    for make in makers
}


def table(game: GameOrPath, name: str, *, start: str | int | None = None) -> pd.DataFrame:
    """A table about a game by its name, such as "length", "squares" or "after.10".

    >>> list(table({"board": {"squares": 3}}, "length")["moves"])
    [0, 1, 2]
    """
    game = as_game(game)
    stem = name.partition(".")[0]
    if stem not in TABLES:
        raise InputError(
            game.file, "--table", f"there is no table {shown(stem)}.", suggest(stem, TABLES)
        )
    arguments = arguments_of(TABLES[stem].signature, name, game, game.file, "--table")
    make = TABLES[stem].make
    try:
        if make not in _MAY_BE_SAMPLED:
            return make(Solution(game.chain_from(start)), *arguments)
        answers = answers_of(game, start)
        frame = make(game, answers, *arguments)
    except NoValue as why:
        raise InputError(game.file, "--table", f"{name} {why}", "Ask for another table.") from None
    if notes := notes_on_playing(answers):
        strength = strength_of(answers)
        frame.attrs["note"] = "\n".join(strength.around(notes) if strength else notes)
    elif distributions.is_sampled(frame):
        frame.attrs["note"] = "This table is sampled, not exact. It has 95% intervals."
    return frame


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that begins like a formula."""
    if not isinstance(cell, str):
        return cell
    is_like_a_formula = cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{printable(cell)}" if is_like_a_formula else printable(cell)


def to_csv(frame: pd.DataFrame) -> str:
    safe = frame.reset_index(allow_duplicates=True) if frame.index.name else frame.copy()
    for position, kind in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(kind):
            safe.isetitem(position, safe.iloc[:, position].map(_as_text).to_numpy())
    text = safe.rename(columns=_as_text).to_csv(index=False, lineterminator="\n")
    return text if text.isascii() else f"\ufeff{text}"  # without the mark, Excel garbles accents
