"""The commands about one game."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

import autotune
from autotune.cli import played
from autotune.cli.arguments import AsCsv, AsJson, GameFile, GoalFile, Metrics, RunCode
from autotune.cli.endings import PAGE, check_ending
from autotune.cli.output import write_output
from autotune.cli.terminal import (
    say,
    say_analysis_json,
    say_frame,
    say_goals,
    say_json,
    say_notes,
    say_table,
    say_warnings,
    warn,
    with_interval,
)
from autotune.cli.waiting import showing_activity
from autotune.core.errors import InputError
from autotune.core.words import figure

if TYPE_CHECKING:
    from autotune.metrics.registry import Metric
    from autotune.metrics.strength import Strength

_SHOWN_CHOICES = 15


def analyze(
    game: GameFile,
    metric: Metrics = None,
    goal: GoalFile = None,
    start: Annotated[
        str | None, Option(metavar="X", help="Start on this square or node; or with level=3.")
    ] = None,
    exact: Annotated[bool, Option("--exact", help="Give fractions too.")] = False,
    table: Annotated[
        str | None, Option(metavar="NAME", help="Print a table: length, squares, after.10, ...")
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write an HTML report.")] = None,
    games: Annotated[
        int | None, Option(min=32, max=10**9, help="How many to play, if it can't be solved.")
    ] = None,
    run_code: RunCode = False,
    csv: AsCsv = False,
    json: AsJson = False,
) -> None:
    """Give a game's exact figures. With --goal, exit with 1 unless every goal holds."""
    check_ending(report, "--report", PAGE)
    unsuited = {"start": start, "exact": exact, "table": table, "report": report, "csv": csv}
    if model := played.played_game(game, run_code, **unsuited):
        raise Exit(
            0
            if played.say_sampled(model, metric or [], goal, games or played.GAMES, 1, json)
            else 1
        )
    if table and (metric or goal or exact or report or json):
        raise InputError(
            game, "--table", "this goes only with --start and --csv.", "Leave the rest out."
        )
    if csv and not table:
        raise InputError(game, "--csv", "this needs --table.", "Add, say, --table squares.")
    if table:
        with showing_activity():
            loaded = autotune.load_game(game)
            frame = autotune.table(loaded, table, start=start)
        say_frame(frame, csv)
        for note in (*loaded.notes, *frame.attrs.values()):
            warn(note)
        return
    from autotune.answers.answers import answers_of
    from autotune.metrics.analysis import describe
    from autotune.metrics.stars import find_metrics
    from autotune.metrics.usual import is_listing, usual_metrics

    with showing_activity():
        loaded = autotune.load_game(game)
        objective = autotune.load_objective(goal) if goal else None
        answers = answers_of(loaded, start, games)
        asked = find_metrics(metric or [], loaded, str(game), "--metric")
        asked = asked or usual_metrics(loaded, answers)
        if objective:
            from autotune.search.checking import described

            analysis, verdict = described(loaded, answers, asked, objective, exact, start, games)
        else:
            analysis = describe(loaded, answers, asked, exact)
            verdict = None
    if report:
        from autotune.report.page import game_page

        with showing_activity():
            page = game_page(loaded, verdict, start, asked if metric else [], objective)
        write_output(report, page, game, goal)
    if json:
        say_analysis_json(analysis, verdict)
    else:
        say(loaded.name, "")
        notes = say_warnings(_warnings_of(analysis.strong_play), analysis.notes)
        _say_metrics([m for m in asked if metric or not is_listing(m.name, loaded)], analysis)
        if not metric and loaded.roles:
            _say_matchups(loaded, analysis)
        say_notes(notes)
        if verdict:
            say("")
            say_goals(verdict.goals)
    raise Exit(1 if verdict and not verdict.met else 0)


def _warnings_of(strength: "Strength | None") -> list[str]:
    return strength.warnings if strength else []


def _say_metrics(metrics: "list[Metric]", analysis: "autotune.Analysis") -> None:
    rows = [
        [
            m.name,
            with_interval(analysis.metrics[m.name], analysis.intervals.get(m.name)),
            m.meaning_for(is_strong=bool(analysis.strong_play)),
        ]
        for m in metrics
    ]
    headings = ["metric", "value", "meaning"]
    if analysis.exact:
        headings.append("exactly")
        for row, metric in zip(rows, metrics, strict=True):
            row.append(analysis.exact.get(metric.name, ""))
    say_table(headings, rows)


def _say_matchups(game: "autotune.Game", analysis: "autotune.Analysis") -> None:
    """If they are among the figures."""

    def cell(role: str, other: str) -> str:
        name = f"matchup.{role}.{other}"
        if (chance := analysis.metrics.get(name)) is None:
            return ""
        if interval := analysis.intervals.get(name):
            return f"{chance:.3f} ± {max(abs(end - chance) for end in interval):.3f}"
        return figure(chance)

    rows = [[role, *(cell(role, other) for other in game.roles)] for role in game.roles]
    if any(cell for row in rows for cell in row[1:]):
        say("")
        say_table(["chance to win", *(f"against {other}" for other in game.roles)], rows)


def explain(game: GameFile, goal: GoalFile = None, csv: AsCsv = False) -> None:
    """Rank what removing or nudging each piece, or each number, does to the metrics."""
    from autotune.report.explain import explain

    with showing_activity():
        loaded = autotune.load_game(game)
        frame, notes, strength = explain(loaded, autotune.load_objective(goal) if goal else None)
    if csv:
        for sentence in strength.around() if strength else ():
            warn(sentence)
    else:
        notes = say_warnings(_warnings_of(strength), notes)
        for name in frame.columns[1:]:
            first, *effects = frame[name]
            frame[name] = [first, *(f"{e:+.4g}" if abs(e) > 0 else e for e in effects)]
    say_frame(frame, csv)
    if not csv:
        _say_choices(loaded)
        say_notes([*loaded.notes, *notes])


def _say_choices(game: "autotune.Game") -> None:
    from autotune.answers.answers import answers_of
    from autotune.report import choices
    from autotune.report.habits.sentences import habits_of
    from autotune.report.worth.ranking import ranking_of

    answers = answers_of(game)
    with showing_activity():
        ranking = ranking_of(game, answers)
    if ranking:
        say("", ranking.meaning)
        if ranking.frame is not None:
            say("")
            say_frame(ranking.frame)
        say_notes(ranking.notes)
    with showing_activity():
        styles = choices.styles(game, answers)
    if styles is not None:
        say("", "If everybody plays alike:", "")
        say_frame(styles)
    if answers.strong:
        with showing_activity():
            habits = habits_of(game, answers)
        say("", "How strong play chooses, in rules of thumb:", "", *habits)
    elif answers.solution and answers.solution.rules.chooser:
        with showing_activity():
            taken = choices.play(answers.solution, _SHOWN_CHOICES)
        if len(taken):
            say("", "What is taken most often. `analyze --table play` has more:", "")
            say_frame(taken)


def simulate(
    game: GameFile,
    games: Annotated[
        int | None, Option(min=100, max=20_000_000, help="By default 100,000; of a model, 1,000.")
    ] = None,
    metric: Metrics = None,
    seed: Annotated[int, Option(min=0)] = 1,
    moves: Annotated[int | None, Option(min=1, max=10**6, help="Cut each game here.")] = None,
    show: Annotated[bool, Option("--show", help="Print one game, move by move.")] = False,
    given: Annotated[
        str | None, Option("--input", metavar="A,B", help="What a model's game starts from.")
    ] = None,
    run_code: RunCode = False,
    json: AsJson = False,
) -> None:
    """Play games, and set what they show beside the exact figures."""
    if model := played.played_game(game, run_code, moves=moves):
        if show or given is not None:
            played.say_one_game(model, seed, given)
        else:
            played.say_sampled(model, metric or [], None, games or played.GAMES, seed, json)
        return
    if given is not None:
        raise InputError(game, "--input", "only a model takes an input.", "Leave it out.")
    from autotune.report import one_game, simulation

    games = games or 100_000
    with showing_activity():
        loaded = autotune.load_game(game)
    if show:
        with showing_activity():
            lines = one_game.told(loaded, seed, moves or 200)
        say(*lines)
        return
    with showing_activity():
        result = simulation.simulate(loaded, games, seed, moves, metric or ())
    values = {name: float(one.value or 0) for name, one in result.sampled.items()}
    ends = {name: one.interval or (values[name],) * 2 for name, one in result.sampled.items()}
    if json:
        figures = {
            name: {"value": values[name], "low": low, "high": high, "exact": result.exact[name]}
            for name, (low, high) in ends.items()
        }
        evidence = {"strong_play": asdict(result.strength)} if result.strength else {}
        say_json({"games": games, "metrics": figures, "notes": result.notes} | evidence)
        return
    say(f"{loaded.name}: {games:,} games", "")
    notes = say_warnings(_warnings_of(result.strength), result.notes)
    rows = [
        (n, with_interval(values[n], e.interval), result.exact[n])
        for n, e in result.sampled.items()
    ]
    say_table(["metric", "sampled", "exact"], rows)
    say_notes(notes)


def table(
    game: GameFile,
    die: Annotated[str, Option(help="The roll to stand in for the game.")] = "d100",
    until: Annotated[
        str | None, Option(metavar="ENDING", help="The ending to try again for.")
    ] = None,
    csv: AsCsv = False,
) -> None:
    """Collapse a flowchart to the one die roll that best replaces it."""
    from autotune.core.section import Section
    from autotune.report.collapse import collapse

    frame = collapse(autotune.load_game(game), die)
    if until is not None:
        Section({"--until": until}, str(game)).choice("--until", list(frame["ending"]))
    say_frame(frame, csv)
    if not csv:
        chosen = frame[frame["ending"] == until] if until else frame.head(1)
        for ending, tries, rolls in chosen[["ending", "tries", "rolls"]].itertuples(index=False):
            means = f"{figure(tries)} tries and {figure(rolls)} rolls"
            say("", f'If the other endings mean "try again", {ending} takes {means} on average.')
