"""Tuning from end to end: the goal file in, the study folder out."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import optuna
from threadpoolctl import threadpool_limits

from autotune.core.cores import usable_cores
from autotune.core.errors import InputError
from autotune.core.files import parse_toml, read_text, write_whole
from autotune.core.section import Section
from autotune.objective.goals import GoalResult
from autotune.report.page import study_page
from autotune.report.study_files import BEST, REPORT, file_name, write_model_files, write_results
from autotune.search import clock
from autotune.search.board_run import BoardRun
from autotune.search.cluster import Cluster
from autotune.search.played.problem import ModelProblem, read_model_problem
from autotune.search.played.run import ModelRun
from autotune.search.played.warm_up import players_for, rehearse
from autotune.search.problem import Problem, load_problem
from autotune.search.run import Options, Progress, Run
from autotune.search.sampler import OURS, THEIRS
from autotune.search.settings import Settings
from autotune.search.warm_up import warm_up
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


def _settle(
    problem: Problem | ModelProblem, flags: Section, held: ExitStack
) -> tuple[Problem | ModelProblem, Options]:
    problem = replace(
        problem,
        seed=flags.whole("--seed", problem.seed, 0, 2**62),
        seconds=float(flags.positive("--seconds", problem.seconds)),
    )
    sampler = flags.choice("--sampler", [OURS, *THEIRS], OURS)
    for flag, given in (
        ("--scheduler", "--scheduler" in flags and isinstance(problem, Problem)),
        ("[repair]", "repair" in problem.document),
        ("a model's own space", isinstance(problem, ModelProblem) and problem.has_own_space),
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


def _load(goal: Path) -> Problem | ModelProblem:
    document = parse_toml(read_text(goal), goal)
    return read_model_problem(document, str(goal)) if "model" in document else load_problem(goal)


def _get_ready(
    problem: Problem | ModelProblem, options: Options, held: ExitStack
) -> Callable[[Study, Options, clock.Clock], Run]:
    """Whatever has to start or compile does so here, before the clock runs."""
    if isinstance(problem, Problem):
        warm_up()
        return partial(BoardRun, problem)
    players = held.enter_context(players_for(problem.game.source, options.jobs, options.cluster))
    rehearse(problem, players)
    return partial(ModelRun, problem, players=players)


def run_goal(
    goal: Path,
    out: Path | None,
    flags: dict[str, Any],
    watch: Callable[[Settings], Callable[[Progress], None]] | None = None,
) -> tuple[Result, Study, Progress]:
    given = Section(
        {f"--{key}": value for key, value in flags.items() if value is not None}, str(goal)
    )
    with ExitStack() as held:
        held.enter_context(quiet_optuna())
        held.enter_context(threadpool_limits(1))  # BLAS threads would fight the workers
        problem, options = _settle(_load(goal), given, held)
        new_run, copies = _get_ready(problem, options, held), problem.copies()
        folder = out or Path("studies", goal.stem)
        study = held.enter_context(open_study(folder, copies, problem.sources()))
        if options.database:
            more = [text for name, text in copies.items() if name not in (GOAL, GAME)]
            options.database.join(study, goal.stem, more)
        on_trial = watch(problem) if watch else lambda progress: None
        with clock.running(problem.seconds, catch_interrupt=True) as timer:
            run = new_run(study, options, timer)
            run.search(on_trial)
            # Saving stays inside, where a first Ctrl-C can't cut it short.
            study.record(**run.progress.proofs)
            if isinstance(problem, ModelProblem):
                write_model_files(study, problem.game)
            result = _save(study, run.progress, options)
        run.progress.interrupted = timer.interrupted
    if study.trials and all(trial.failure for trial in study.trials) and not timer.interrupted:
        failure = f"the model failed in every trial. The first time:\n{study.trials[0].failure}"
        raise InputError(goal, "model", failure, f"Mend it. {folder / 'failures'} has the rest.")
    return result, study, run.progress


def _save(study: Study, progress: Progress, options: Options) -> Result:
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
