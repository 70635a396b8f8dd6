"""The plots of one game."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

import pandas as pd

from autotune.core.estimate import NoValue
from autotune.games.game import Game
from autotune.metrics.analysis import Analysis
from autotune.metrics.evaluator import Answers
from autotune.metrics.signatures import tallies_of
from autotune.process.names import Ending
from autotune.process.queries import TURNS, Tally
from autotune.report import distributions, lengths, tables
from autotune.report.plots import Figures, Plot, bars, line, plot, spread
from autotune.solver.solution import Solution

_FEW_STATES = 5_000  # so that best play can be found again for each sum of money
_SHOWN = 8  # tallies, and counters
_LONGEST_TIMELINE = 100_000  # moves
_USUAL_MOVES, _MOST_MOVES = 50, 2_000  # over time


def _length_plot(length: pd.DataFrame, marks: Figures) -> Plot:
    unit = length.columns[0]
    title = "The length of a game" + " (sampled)" * ("chance low" in length)
    return plot(
        title,
        [spread(length, unit)],
        f"{unit} (the last bar has all longer games)",
        "chance",
        marks,
    )


def _at_the_table(game: Solution) -> Iterator[Plot]:
    length = lengths.at_the_table(game)
    marks = {f"{p}%": lengths.percentile(length, p / 100) for p in (50, 90)}
    yield _length_plot(
        length, dict(list({at: (label, at) for label, at in marks.items()}.values()))
    )
    yield plot("Over by each round", [line(length, "rounds", "over")], "rounds", "chance")


def _length(game: Solution, metrics: Figures) -> Iterator[Plot]:
    moves = _USUAL_MOVES
    alone = ", for one pawn alone" * (game.seats > 1)
    if game.chain.ending.any():
        length = lengths.of_a_pawn(game)
        if not alone:
            yield _length_plot(
                length, {f"{p}%": metrics.get(f"moves_percentile.{p}") for p in (50, 90)}
            )
        shown = [name for name in ("finished", "lost") if name == "finished" or length[name].any()]
        curves = [line(length, "moves", name, style) for style, name in enumerate(shown)]
        yield plot(f"Finished by each move{alone}", curves, "moves", "chance")
        moves = min(max(int(length["moves"].max()), 1), _LONGEST_TIMELINE)
    timeline = tables.timeline(game, moves)
    for name, title in (("square", "Position over time"), ("spent", "Spending over time")):
        if name in timeline:
            yield plot(title + alone, [line(timeline, "moves", name)], "moves", f"mean {name}")


def _squares(game: Solution, metrics: Figures) -> Iterator[Plot]:
    frame = tables.squares(game)
    (noun, *columns), alone = frame.columns, ", for one pawn alone" * (game.seats > 1)
    for name in columns:
        words = name.replace("_", " ")
        yield plot(f"{words.capitalize()} by {noun}{alone}", [bars(frame, noun, name)], noun, words)


def _money(game: Solution, metrics: Figures) -> Iterator[Plot]:
    if (
        game.chain.purse
        and game.ending(Ending.FINISH).any()
        and (not game.rules.chooser or game.rules.size < _FEW_STATES)
    ):
        curve = line(tables.starting_money(game), "money", "finish_before_bankruptcy")
        marks = {"now": game.purse.start}
        yield plot("Finishing against starting money", [curve], "starting money", "chance", marks)


def _outcomes(game: Solution, metrics: Figures) -> Iterator[Plot]:
    shares = {n.partition(".")[2]: v for n, v in metrics.items() if n.startswith("ends_at.")}
    shares = shares or {n: metrics.get(n) for n in ("finish", "black_hole", "never_ends")}
    finish = metrics.get("finish_before_bankruptcy")
    broke = metrics.get("bankrupt")
    if finish is not None and broke is not None and game.passage.ends:
        shares = {"finish": finish, "bankrupt": broke, "black_hole": max(1 - finish - broke, 0)}
    if game.chain.ending.any():
        frame = pd.DataFrame(shares.items(), columns=["ending", "chance"])
        title = "How games end" + (", on the first purse" if "bankrupt" in shares else "")
        title += ", for one pawn alone" * (game.seats > 1)
        yield plot(title, [bars(frame, "ending", "chance")], "", "chance")
        portals = tables.pieces(game).query("piece == 'portal'").sort_values("square")
        if len(portals):
            portals = portals.astype({"square": str})
            yield plot(
                "Use of each portal", [bars(portals, "square", "uses")], "mouth", "rides a game"
            )


def _tally(game: Answers, tally: Tally, metrics: Figures) -> Iterator[Plot]:
    frame = distributions.of_a_tally(game, tally, lengths.TAIL)
    frame = lengths.cut_short(frame, "at_most", 1 - (metrics.get("never_ends") or 0))
    title = f"{tally.name} in a game"
    marks = {"mean": metrics.get(f"total.{tally.name}")}
    if tally == TURNS:
        title = "The length of a game"
        marks = {f"{p}%": metrics.get(f"turns_percentile.{p}") for p in (50, 90)}
    title += " (sampled)" * ("chance low" in frame)
    marks = dict(list({at: (label, at) for label, at in marks.items()}.values()))
    yield plot(title, [spread(frame, frame.columns[0])], tally.name, "chance", marks)


def _counters(game: Answers, metrics: Figures) -> Iterator[Plot]:
    moves, turns, late = (metrics.get(name) for name in ("moves", "turns", "turns_percentile.90"))
    count = (
        int(min(1.2 * moves * late / turns + 1, _MOST_MOVES))
        if moves and turns and late
        else _USUAL_MOVES
    )
    frame = tables.timeline(game, count)
    by_name: dict[str, list[str]] = {}
    for column in frame.columns[2:]:
        by_name.setdefault(column.partition(".")[0], []).append(column)
    for name, columns in list(by_name.items())[:_SHOWN]:
        curves = [
            line(frame, "moves", one, style, f"seat {style + 1}")
            for style, one in enumerate(columns)
        ]
        sampled = " (sampled)" * (not isinstance(game, Solution))
        yield plot(f"{name} over time{sampled}", curves, "moves", f"mean {name}")


def _winners(metrics: Figures) -> Iterator[Plot]:
    seats = {"seat 1": metrics.get("first_player_wins")}
    seats |= {
        f"seat {n.partition('.')[2]}": v for n, v in metrics.items() if n.startswith("seat_wins.")
    }
    seats |= {"nobody": metrics["nobody_wins"]} if metrics.get("nobody_wins") else {}
    endings = {n.partition(".")[2]: v for n, v in metrics.items() if n.startswith("ends_at.")}
    for title, shares in (("Who wins", seats), ("How games end", endings)):
        if len(shares) > 1:
            yield plot(
                title,
                [bars(pd.DataFrame(shares.items(), columns=["x", "y"]), "x", "y")],
                "",
                "chance",
            )


def game_plots(game: Game, answers: Answers, analysis: Analysis) -> list[Plot]:
    metrics = analysis.metrics
    totals = [tally for name, tally in tallies_of(game).items() if f"total_sd.{name}" in metrics]
    of_tallies = [partial(_tally, answers, tally, metrics) for tally in totals[:_SHOWN]]
    if isinstance(answers, Solution) and not game.program:
        table = [partial(_at_the_table, answers)] * (
            answers.seats > 1 and bool(answers.chain.ending.any())
        )
        alone = [
            partial(_length, answers, metrics),
            *of_tallies,
            partial(_squares, answers, metrics),
        ]
        return _in_reach([*table, *alone])
    length = [partial(_tally, answers, TURNS, metrics)] * ("turns" in metrics)
    return _in_reach(
        [*length, partial(_winners, metrics), *of_tallies, partial(_counters, answers, metrics)]
    )


def outcome_plots(game: Game, answers: Answers, analysis: Analysis) -> list[Plot]:
    if game.program or not isinstance(answers, Solution):
        return []
    makers = [partial(make, answers, analysis.metrics) for make in (_outcomes, _money)]
    return _in_reach([*[partial(_winners, analysis.metrics)] * (answers.seats > 1), *makers])


def _in_reach(makers: Iterable[Callable[[], Iterator[Plot]]]) -> list[Plot]:
    plots: list[Plot] = []
    for make in makers:
        with suppress(NoValue):  # the notes say which figures are out of reach
            plots.extend(make())
    return plots
