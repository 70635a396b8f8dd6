"""What `analyze` and `simulate` do with a game that has to be played."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from autotune.cli.terminal import (
    say,
    say_analysis_json,
    say_goals,
    say_notes,
    say_table,
    with_interval,
)
from autotune.core.errors import InputError
from autotune.core.files import is_table, parse_toml, read_text
from autotune.core.section import Section

if TYPE_CHECKING:
    from autotune.simulator.python.game import ModelGame

GAMES = 1_000


def played_game(file: Path, run_code: bool, **unsuited: object) -> "ModelGame | None":
    """None for a game that is solved. `unsuited` are the flags that only such a game takes."""
    text = "" if is_table(file) else read_text(file)
    if "model" not in text or "model" not in (top := Section(parse_toml(text, file), str(file))):
        return None
    from autotune.metrics.goals import GOAL_FILE_KEYS
    from autotune.simulator.python.game import read_model_game

    for flag in (name for name, given in unsuited.items() if given):
        raise InputError(file, f"--{flag}", "this game is played, not solved.", "Leave it out.")
    if top.only(*GOAL_FILE_KEYS).table("vary"):
        top.fail("", "this is a goal, not a game.", f"Try: autotune run {file}")
    game = read_model_game(top)
    if game.source.path and not run_code:
        problem = f"playing this game would run the code in {game.read_from[0]}."
        top.fail("model", problem, "Add --run-code if you trust that file.")
    game.check({})
    return game


def say_sampled(
    game: "ModelGame", names: list[str], goal: Path | None, games: int, seed: int, json: bool
) -> bool:
    """Gives whether the goals hold."""
    from autotune.core.cores import usable_cores
    from autotune.metrics.analysis import narrowed
    from autotune.metrics.goals import goals_of, judge
    from autotune.metrics.sampled import UNSEEN_JACKPOTS, model_analysis
    from autotune.search.checking import load_objective
    from autotune.simulator.python.sampling import LOOKING, TIMEOUT, Sample, bring_to, warm_up
    from autotune.simulator.python.workers import Workers

    objective = load_objective(goal) if goal else None
    sample = Sample(game.source, game.params, (seed, LOOKING))
    with closing(Workers(game.source, usable_cores())) as workers:
        sample.failure = warm_up(workers, sample.first_game(TIMEOUT)).failure
        bring_to(games, [sample], workers, TIMEOUT)
    wanted = {each.name: f"goals.{each.name}" for each in goals_of(objective)} if objective else {}
    model_analysis(sample, wanted, str(goal))
    analysis = model_analysis(sample, dict.fromkeys(names, "--metric"), game.file)
    if sample.failure:
        raise InputError(game.file, "model", f"the model failed:\n{sample.failure}", "Mend it.")
    verdict = judge(objective, analysis) if objective else None
    analysis = narrowed(analysis, [*names, *wanted] if names else [])
    if analysis.intervals or analysis.doubts:
        analysis.notes.append(f"Sampled from {games:,} games. More --games narrow the intervals.")
        analysis.notes.append(UNSEEN_JACKPOTS)
    if json:
        say_analysis_json(analysis, verdict)
    else:
        rows = [
            (n, with_interval(v, analysis.intervals.get(n))) for n, v in analysis.metrics.items()
        ]
        say_table(["figure", "value"], rows)
        say_notes(analysis.notes)
        if verdict:
            say("")
            say_goals(verdict.goals)
    return not verdict or verdict.met


def say_one_game(game: "ModelGame", seed: int, given: str | None) -> None:
    import numpy as np

    from autotune.simulator.python.source import full_params, load, takes, trace

    show = load(game.source).show
    if not show:
        raise InputError(game.file, "--show", "the model can't tell a game.", "Give it a `show`.")
    if given is not None and not takes(show, "given"):
        raise InputError(game.file, "--input", "the model takes no input.", "Leave it out.")
    more = {"given": given} if takes(show, "given") else {}
    try:
        lines = list(
            show(full_params(game.source, game.params), np.random.default_rng(seed), **more)
        )
    except InputError:
        raise
    except Exception as error:
        raise InputError(game.file, "model", f"it failed:\n{trace(error)}", "Mend it.") from None
    say(*map(str, lines))
