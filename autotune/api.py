"""Tuning from end to end: the goal file in, the study folder out."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import optuna
import tomlkit
from threadpoolctl import threadpool_limits

from autotune.core.files import read_text, write_whole
from autotune.core.section import Section
from autotune.objective.goals import GoalResult
from autotune.search import clock
from autotune.search.cluster import Cluster
from autotune.search.problem import Problem, load_problem
from autotune.search.run import Options, Progress, Run
from autotune.search.sampler import OURS, THEIRS
from autotune.search.warm_up import warm_up
from autotune.search.workers import usable_cores
from autotune.study import selection
from autotune.study.database import Database
from autotune.study.findings import findings
from autotune.study.folder import GAME, GOAL, Study, open_study


@dataclass(frozen=True)
class Result:
    """A study after a run. The seconds are this run's; the counts are the whole study's."""

    met: bool
    best: Path | None
    metrics: dict[str, float | None]
    goals: tuple[GoalResult, ...]
    boards: tuple[Path, ...]
    study: Path
    trials: int
    boards_scored: int
    seconds: float
    seconds_to_first_met: float | None
    notes: tuple[str, ...]


def tune(
    goal: str | PathLike[str],
    *,
    out: str | PathLike[str] | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    trials: int | None = None,
    sampler: str = OURS,
    jobs: int | None = None,
    scheduler: str | None = None,
    storage: str | None = None,
) -> Result:
    """Do what `autotune run` does. On Ctrl-C the study is saved, and KeyboardInterrupt raised."""
    flags = {"seed": seed, "seconds": seconds, "trials": trials, "sampler": sampler, "jobs": jobs}
    flags |= {"scheduler": scheduler, "storage": storage}
    result, _, progress = run_goal(Path(goal), None if out is None else Path(out), flags)
    if progress.interrupted:
        raise KeyboardInterrupt
    return result


@contextmanager
def quiet_optuna() -> Iterator[None]:
    usual = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(usual)


def _settle(problem: Problem, flags: Section, held: ExitStack) -> tuple[Problem, Options]:
    problem = replace(
        problem,
        seed=flags.whole("--seed", problem.seed, 0, 2**62),
        seconds=float(flags.positive("--seconds", problem.seconds)),
    )
    sampler = flags.choice("--sampler", [OURS, *THEIRS], OURS)
    for flag, given in (
        ("--scheduler", "--scheduler" in flags),
        ("[repair]", "repair" in problem.document),
    ):
        if sampler != OURS and given:
            flags.fail("--sampler", f"{flag} needs the default sampler.", "Leave --sampler out.")
    trials = flags.whole("--trials", low=1) if "--trials" in flags else None
    jobs = flags.whole("--jobs", low=1, high=1024) if "--jobs" in flags else usable_cores()
    database = Database(flags.text("--storage")) if "--storage" in flags else None
    cluster = None
    if "--scheduler" in flags:
        cluster = held.enter_context(closing(Cluster(flags.text("--scheduler"))))
    return problem, Options(trials, sampler, jobs, cluster, database)


def _copies(problem: Problem) -> dict[str, str]:
    """The goal and its game, comments and all. The copied goal names the copied game."""
    goal = tomlkit.parse(read_text(Path(problem.file)))
    goal["game"] = GAME
    return {GOAL: goal.as_string(), GAME: read_text(Path(problem.game.file))}


def run_goal(
    goal: Path,
    out: Path | None,
    flags: dict[str, Any],
    watch: Callable[[Problem], Callable[[Progress], None]] | None = None,
) -> tuple[Result, Study, Progress]:
    problem = load_problem(goal)
    given = Section(
        {f"--{key}": value for key, value in flags.items() if value is not None}, str(goal)
    )
    with ExitStack() as held:
        held.enter_context(quiet_optuna())
        held.enter_context(threadpool_limits(1))  # BLAS threads would fight the workers
        problem, options = _settle(problem, given, held)
        warm_up()
        folder, sources = out or Path("studies", goal.stem), [goal, Path(problem.game.file)]
        study = held.enter_context(open_study(folder, _copies(problem), sources))
        if options.database:
            options.database.join(study, goal.stem)
        on_trial = watch(problem) if watch else lambda progress: None
        with clock.running(problem.seconds, catch_interrupt=True) as timer:
            run = Run(problem, study, options, timer)
            run.search(on_trial)
            # Saving stays inside, where a first Ctrl-C can't cut it short.
            study.record(**run.progress.proofs)
            result = _save(study, run.progress, options)
        run.progress.interrupted = timer.interrupted
    return result, study, run.progress


def _save(study: Study, progress: Progress, options: Options) -> Result:
    from autotune.report.page import study_page
    from autotune.report.study_files import BEST, REPORT, file_name, write_results

    write_results(study)
    write_whole(study.folder / REPORT, study_page(study))
    study.notes += options.database.close() if options.database else []
    best = selection.best(study.trials, study.objective)
    return Result(
        met=bool(best and best.met),
        best=study.folder / BEST if best else None,
        metrics=best.metrics if best else {},
        goals=best.verdict(study.objective).goals if best else (),
        boards=tuple(study.folder / "boards" / file_name(t) for t in study.trials if t.kept),
        study=study.folder,
        trials=len(study.trials),
        boards_scored=sum(trial.scored for trial in study.trials),
        seconds=progress.seconds,
        seconds_to_first_met=progress.seconds_to_first_met,
        notes=(*study.notes, *findings(study)),
    )
