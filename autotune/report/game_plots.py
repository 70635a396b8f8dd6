"""The plots of one game."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import pandas as pd

from autotune.answers.answers import Answers
from autotune.core.estimate import NoValue
from autotune.core.words import counted
from autotune.games.game import Game
from autotune.metrics.analysis import Analysis
from autotune.metrics.signatures import has, tallies_of
from autotune.process.names import Ending
from autotune.process.queries import ROUNDS, TURNS, Tally
from autotune.process.sides import seats_in_words
from autotune.report import distributions, lengths, tables
from autotune.report.plots import Figures, Plot, bars, line, plot, spread

Maker = Callable[[Game, Answers, Figures], Iterator[Plot]]
_FEW_STATES = 5_000  # so that best play can be found again for each sum of money
_SHOWN = 8  # tallies, and counters
_LONGEST_TIMELINE = 100_000  # moves
_USUAL_MOVES = 50  # this and the next are for a plot over time
_MOST_MOVES = 2_000


def _titled(title: str, is_sampled: bool) -> str:
    return f"{title} (sampled)" if is_sampled else title


def _whose(game: Game) -> str:
    return ", for one pawn alone" if game.has_pawns and game.seats > 1 else ""


def _apart(marks: Figures) -> Figures:
    """Of the marks that lie on one spot, only the last."""
    by_spot = {at: label for label, at in marks.items()}
    return {label: at for at, label in by_spot.items()}


def _length_plot(length: pd.DataFrame, marks: Figures) -> Plot:
    unit = length.columns[0]
    is_sampled = distributions.is_sampled(length)
    title = _titled("The length of a game", is_sampled)
    if (fixed := lengths.if_fixed(length)) is not None:
        every = "Every game that was played lasted" if is_sampled else "Every game lasts"
        return Plot(title, {}, f"{every} {counted(fixed, unit.removesuffix('s'))}.")
    across = f"{unit} (the last bar has all longer games)"
    return plot(title, [spread(length, unit)], across, "chance", marks)


def _rounds(game: Game, answers: Answers, metrics: Figures) -> Iterator[Plot]:
    if game.seats == 1 or not answers.has_end:
        return
    length = lengths.counted_in(ROUNDS, answers)
    marks = {f"{p}%": lengths.percentile(length, p / 100) for p in (50, 90)}
    yield _length_plot(length, _apart(marks))
    if lengths.if_fixed(length) is None:
        title = _titled("Over by each round", distributions.is_sampled(length))
        yield plot(title, [line(length, "rounds", "over")], "rounds", "chance")


def _moves(game: Game, answers: Answers, metrics: Figures) -> Iterator[Plot]:
    moves = _USUAL_MOVES
    if answers.has_end:
        length = lengths.in_moves(game, answers)
        if game.seats == 1:
            yield _length_plot(
                length, {f"{p}%": metrics.get(f"moves_percentile.{p}") for p in (50, 90)}
            )
        moves = min(max(int(length["moves"].max()), 1), _LONGEST_TIMELINE)
    if not answers.solution:
        return
    if answers.has_end:
        shown = ["finished", "lost"] if length["lost"].any() else ["finished"]
        curves = [line(length, "moves", name, style) for style, name in enumerate(shown)]
        yield plot(f"Finished by each move{_whose(game)}", curves, "moves", "chance")
    timeline = tables.pawn_over_time(answers.solution, moves)
    for name, title in (("square", "Position over time"), ("spent", "Spending over time")):
        if name in timeline:
            curve = line(timeline, "moves", name)
            yield plot(title + _whose(game), [curve], "moves", f"mean {name}")


def _squares(game: Game, answers: Answers, metrics: Figures) -> Iterator[Plot]:
    if not answers.solution:
        return
    frame = tables.squares(answers.solution)
    noun, *columns = frame.columns
    for name in columns:
        words = name.replace("_", " ")
        title = f"{words.capitalize()} by {noun}{_whose(game)}"
        yield plot(title, [bars(frame, noun, name)], noun, words)


def _money(game: Game, answers: Answers, metrics: Figures) -> Iterator[Plot]:
    solution = answers.solution
    if not (solution and solution.chain.purse and solution.ending(Ending.FINISH).any()):
        return
    is_solved_again = solution.rules.chooser or solution.rules.balance is not None
    if not is_solved_again or solution.rules.size < _FEW_STATES:
        curve = line(tables.starting_money(solution), "money", "finish_before_bankruptcy")
        marks = {"now": solution.purse.start}
        yield plot("Finishing against starting money", [curve], "starting money", "chance", marks)


def _outcomes(game: Game, answers: Answers, metrics: Figures) -> Iterator[Plot]:
    if not answers.has_end:
        return
    shares = {n.partition(".")[2]: v for n, v in metrics.items() if n.startswith("ends_at.")}
    shares = shares or {n: metrics.get(n) for n in ("finish", "black_hole", "never_ends")}
    finish = metrics.get("finish_before_bankruptcy")
    broke = metrics.get("bankrupt")
    title = "How games end"
    if finish is not None and broke is not None and not metrics.get("never_ends"):
        shares = {"finish": finish, "bankrupt": broke, "black_hole": max(1 - finish - broke, 0)}
        title += ", on the first purse"
    frame = pd.DataFrame(shares.items(), columns=["ending", "chance"])
    title = _titled(title + _whose(game), bool(answers.why_too_large))
    yield plot(title, [bars(frame, "ending", "chance")], "", "chance")
    if not answers.solution:
        return
    portals = tables.pieces(answers.solution).query("piece == 'portal'").sort_values("square")
    if len(portals):
        portals = portals.astype({"square": str})
        yield plot("Use of each portal", [bars(portals, "square", "uses")], "mouth", "rides a game")


def _chances_of(answers: Answers, tally: Tally, metrics: Figures) -> pd.DataFrame:
    frame = distributions.frame_of(answers, tally, lengths.TAIL)
    return lengths.cut_short(frame, "at_most", 1 - (metrics.get("never_ends") or 0))


def _tally(answers: Answers, tally: Tally, metrics: Figures) -> Plot:
    frame = _chances_of(answers, tally, metrics)
    marks = {"mean": metrics.get(f"total.{tally.name}")}
    title = _titled(f"{tally.name} in a game", distributions.is_sampled(frame))
    return plot(title, [spread(frame, frame.columns[0])], tally.name, "chance", marks)


def _turns(game: Game, answers: Answers, metrics: Figures) -> Iterator[Plot]:
    if "turns" in metrics:
        length = _chances_of(answers, TURNS, metrics).rename(columns={"at_most": "over"})
        marks = {f"{p}%": metrics.get(f"turns_percentile.{p}") for p in (50, 90)}
        yield _length_plot(length, _apart(marks))


def _totals(game: Game, answers: Answers, metrics: Figures) -> Iterator[Plot]:
    spread_out = [one for name, one in tallies_of(game).items() if f"total_sd.{name}" in metrics]
    for tally in spread_out[:_SHOWN]:
        with suppress(NoValue):
            yield _tally(answers, tally, metrics)


def _counters(game: Game, answers: Answers, metrics: Figures) -> Iterator[Plot]:
    if not game.counters:
        return
    moves, turns, late = (metrics.get(name) for name in ("moves", "turns", "turns_percentile.90"))
    count = (
        int(min(1.2 * moves * late / turns + 1, _MOST_MOVES))
        if moves and turns and late
        else _USUAL_MOVES
    )
    frame = tables.counters_over_time(game, answers, count)
    by_name: dict[str, list[str]] = {}
    for column in frame.columns[2:]:
        by_name.setdefault(column.partition(".")[0], []).append(column)
    for name, columns in list(by_name.items())[:_SHOWN]:
        curves = [
            line(frame, "moves", one, style, f"seat {style + 1}")
            for style, one in enumerate(columns)
        ]
        title = _titled(f"{name} over time{_whose(game)}", bool(answers.why_too_large))
        yield plot(title, curves, "moves", f"mean {name}")


def _wins_by_side(game: Game, metrics: Figures) -> Figures:
    chances = {}
    for side in game.sides:
        name = f"seat_wins.{side[0] + 1}" if side[0] else "first_player_wins"
        if name in metrics:
            chances[seats_in_words(side)] = metrics[name]
    if metrics.get("nobody_wins"):
        chances["nobody"] = metrics["nobody_wins"]
    return chances


def _winners(game: Game, answers: Answers, metrics: Figures) -> Iterator[Plot]:
    if game.has_pawns and game.seats == 1:
        return
    seats = _wins_by_side(game, metrics) if has(game, "rivals") else {}
    endings = {n.partition(".")[2]: v for n, v in metrics.items() if n.startswith("ends_at.")}
    for title, shares in (("Who wins", seats), ("How games end", endings)):
        if len(shares) > 1:
            yield plot(
                _titled(title, bool(answers.why_too_large)),
                [bars(pd.DataFrame(shares.items(), columns=["x", "y"]), "x", "y")],
                "",
                "chance",
            )


def game_plots(game: Game, answers: Answers, analysis: Analysis) -> list[Plot]:
    of_pawns = (_rounds, _moves, _totals, _squares, _counters)
    makers = of_pawns if game.has_pawns else (_turns, _winners, _totals, _counters)
    return _in_reach(makers, game, answers, analysis.metrics)


def outcome_plots(game: Game, answers: Answers, analysis: Analysis) -> list[Plot]:
    """Those that wait for the figures of the starting money, and of the table."""
    makers = (_winners, _outcomes, _money) if game.has_pawns else ()
    return _in_reach(makers, game, answers, analysis.metrics)


def _in_reach(
    makers: Iterable[Maker], game: Game, answers: Answers, metrics: Figures
) -> list[Plot]:
    plots: list[Plot] = []
    for make in makers:
        with suppress(NoValue):  # the notes say which figures are out of reach
            plots.extend(make(game, answers, metrics))
    return plots
