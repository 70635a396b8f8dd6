"""One tuning, from end to end: a problem in, events and a study out.

The command line, the studio and `tune` are its clients. They read a goal into a Problem, show the
events as they come, and cancel it on Ctrl-C.
"""

from asyncio import CancelledError
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import optuna
from threadpoolctl import threadpool_limits

from autotune.core.clock import Clock, on_interrupt, running, watching
from autotune.core.cores import usable_cores
from autotune.core.errors import InputError, MachineFault
from autotune.core.files import Value, as_document, parse_toml, read_text, write_whole
from autotune.core.section import Section
from autotune.formats.load import load_game
from autotune.games.game import Game
from autotune.metrics.goals import GoalResult, goals_html, pushed
from autotune.report.page import study_page
from autotune.report.result_files import follow_words
from autotune.report.study_files import (
    BEST,
    REPORT,
    file_name,
    unless_held_open,
    write_own_files,
    write_results,
)
from autotune.search.cluster import Cluster, Cores
from autotune.search.collection import Collection
from autotune.search.model_problem import read_model_problem
from autotune.search.problem import LARGEST_SEED, Settings
from autotune.search.reading import load_game_problem
from autotune.search.run import Progress, Run
from autotune.search.sampler import OURS, THEIRS
from autotune.search.stops import Stop
from autotune.search.strategies.choose import AnyProblem, prepared
from autotune.search.strategies.strategy import GRACE
from autotune.study import selection
from autotune.study.database import Database
from autotune.study.findings import findings
from autotune.study.folder import GAME, GOAL, Study, open_study
from autotune.study.pictures import note_picture_folders
from autotune.study.trial import Trial

_MOST_JOBS = 1024
_LEAST_FOR_THE_REPORT = 0.6  # seconds for its figures, once the run's own time is up


@dataclass(frozen=True)
class Options:
    """The arguments of `tune`, which are the flags of `autotune run`. None leaves the default."""

    out: Path | None = None
    seed: int | None = None
    seconds: float | None = None
    trials: int | None = None
    sampler: str | None = None
    jobs: int | None = None
    scheduler: str | None = None
    storage: str | None = None
    writes_files: bool = True  # besides the journal: the boards, and the report
    game_file: Path | None = None  # which its pictures lie beside, if it wasn't read from there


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

    def _repr_html_(self) -> str:
        picture = None
        with suppress(InputError):  # a model has none
            picture = self.best and load_game(self.best)._repr_svg_()
        verdict = "Every goal is met." if self.met else "Not every goal is met."
        shown = f'<div style="max-width:480px">{picture}</div>' if picture else ""
        shown = shown.replace("<svg ", '<svg style="width:100%;height:auto" ', 1)
        return goals_html(self.goals, [verdict, *self.notes]) + shown


@dataclass(frozen=True)
class Started:
    """Everything is ready, and the clock runs."""

    settings: Settings
    counts_boards: bool  # or else it goes on while it improves
    is_slow: bool = False  # trials lie minutes apart, so what it announces is worth showing


@dataclass(frozen=True)
class Tried:
    """A trial is in the study."""

    trial: Trial
    progress: Progress


@dataclass(frozen=True)
class Finished:
    """The study's files are written. This is always the last event."""

    result: Result
    study: Study
    progress: Progress
    stopped_because: Stop


Event = Started | Tried | Finished


class Tuning:
    def __init__(self, problem: AnyProblem, options: Options | None = None) -> None:
        """Checks the options, and starts nothing."""
        self.options = options = options or Options()
        given = {f"--{name}": value for name, value in vars(options).items() if value is not None}
        self._given = flags = Section(given, problem.file)
        self.problem = problem = problem.with_settings(
            seed=flags.whole("--seed", problem.settings.seed, 0, LARGEST_SEED),
            seconds=float(flags.positive("--seconds", problem.settings.seconds)),
        )
        self._sampler = flags.choice("--sampler", [OURS, *THEIRS], OURS)
        if self._sampler != OURS and (what := problem.needs_our_sampler("--scheduler" in flags)):
            flags.fail("--sampler", f"{what} needs the default sampler.", "Leave --sampler out.")
        self._trials = flags.whole("--trials", low=1) if "--trials" in flags else None
        self._jobs = flags.whole("--jobs", low=1, high=_MOST_JOBS) if "--jobs" in flags else None
        self._name = Path(problem.file).stem or "goal"
        self.cancelled = False
        self._clock: Clock | None = None

    def cancel(self) -> None:
        """From any thread. What has been found is still saved, and Finished still comes."""
        self.cancelled = True
        if self._clock:
            self._clock.stop()

    def events(self) -> Generator[Event, None, None]:
        problem = self.problem
        flags = self._given
        with ExitStack() as held:
            held.enter_context(quiet_optuna())
            held.enter_context(threadpool_limits(1))  # BLAS threads would fight ours
            database = Database(flags.text("--storage")) if "--storage" in flags else None
            cluster = None
            if "--scheduler" in flags:
                cluster = held.enter_context(closing(Cluster(flags.text("--scheduler"))))
            begin = held.enter_context(
                prepared(problem, Cores(self._jobs or usable_cores(), cluster))
            )
            copies = problem.copies()
            folder = self.options.out or Path("studies", self._name)
            study = held.enter_context(
                open_study(folder, copies, problem.sources(), problem.sheets())
            )
            follow_words(study, copies[GAME])
            if game := problem.tuned_game():
                note_picture_folders(folder, game, self.options.game_file)
            if database:
                database.join(
                    study, self._name, [t for n, t in copies.items() if n not in (GOAL, GAME)]
                )
            yield Started(problem.settings, not pushed(problem.objective), problem.learns)
            with self._running(problem.settings.seconds, GRACE) as clock:
                collection = Collection(study.trials, problem.objective, problem.settings.boards)
                with watching(clock):
                    strategy = begin(collection, clock)
                run = Run(problem, strategy, study, clock, self._sampler)
                with self._saved_on_a_fault(study, cluster, clock):
                    for trial in held.enter_context(closing(run.trials(self._trials))):
                        yield Tried(trial, run.progress)
            reason = Stop.CANCELLED if self.cancelled else run.stopped_because
            study.record(strategy.proofs | problem.refusals.for_the_study())
            self._save(study, problem.settings.seconds - run.progress.seconds)
            study.notes += database.close() if database else []
        if study.trials and all(trial.failure for trial in study.trials) and not self.cancelled:
            failure = f"the model failed in every trial. The first time:\n{study.trials[0].failure}"
            fix = f"Mend it. {folder / 'failures'} has the rest."
            raise InputError(problem.file, "model", failure, fix)
        yield Finished(_result(study, run.progress), study, run.progress, reason)

    @contextmanager
    def _running(self, seconds: float, grace: float) -> Iterator[Clock]:
        with running(seconds, grace) as self._clock:
            if self.cancelled:
                self._clock.stop()
            yield self._clock

    def _save(self, study: Study, seconds_left: float) -> None:
        if not self.options.writes_files:
            return
        write_own_files(study, self.problem)
        write_results(study)
        with self._running(max(seconds_left, 0), _LEAST_FOR_THE_REPORT) as clock:
            page = study_page(study, clock)
        with unless_held_open(study, study.folder / REPORT):
            write_whole(study.folder / REPORT, page)

    @contextmanager
    def _saved_on_a_fault(
        self, study: Study, cluster: Cluster | None, clock: Clock
    ) -> Iterator[None]:
        try:
            if cluster:
                cluster.when_gone(clock.stop)
            yield
            if cluster and cluster.is_gone():
                raise ConnectionError
        except (Exception, CancelledError) as error:
            with suppress(Exception):  # the first fault is the one to tell of
                self._save(study, 0)
            if cluster and cluster.is_gone(error):
                raise MachineFault(
                    f"The scheduler at {cluster.address} went away. {study.folder} has the "
                    "results so far, and the next run goes on from there."
                ) from error
            raise


def load_problem(goal: Path | Mapping[str, Value]) -> AnyProblem:
    """This runs the code of a model that the goal names."""
    if isinstance(goal, Mapping):
        own = as_document({k: v.document if isinstance(v, Game) else v for k, v in goal.items()})
        if "model" in own:
            return read_model_problem(own, "")
        game = goal.get("game")
        return load_game_problem(None, own, game if isinstance(game, Game) else None)
    document = parse_toml(read_text(goal), goal)
    if "model" in document:
        return read_model_problem(document, str(goal))
    return load_game_problem(goal, document)


def interruptible(tuning: Tuning) -> Generator[Event, None, None]:
    """Once the search has started, Ctrl-C cancels it. Before that, there is nothing to save."""
    with ExitStack() as held:
        for event in held.enter_context(closing(tuning.events())):
            if isinstance(event, Started):
                held.enter_context(on_interrupt(tuning.cancel))
            yield event


def tune(
    goal: str | PathLike[str] | Mapping[str, Value],
    *,
    out: str | PathLike[str] | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    trials: int | None = None,
    sampler: str = OURS,
    jobs: int | None = None,
    scheduler: str | None = None,
    storage: str | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Result:
    """Do what `autotune run` does. On Ctrl-C the study is saved, and KeyboardInterrupt raised.

    `goal` is a file, or a dict of its tables, in which `game` may also be a dict or a Game.
    `progress` is called after each trial.

    >>> goal = {"goals": {"moves": {"target": 12}}, "place": {"down_portals": 2}}
    >>> seen = []
    >>> result = tune(goal | {"game": {"board": {"squares": 30}}}, progress=seen.append)
    >>> result.met, seen[-1].boards
    (True, 10)
    """
    folder = None if out is None else Path(out)
    options = Options(folder, seed, seconds, trials, sampler, jobs, scheduler, storage)
    tuning = Tuning(load_problem(goal if isinstance(goal, Mapping) else Path(goal)), options)
    with closing(interruptible(tuning)) as events:
        for event in events:
            if progress and isinstance(event, Tried):
                progress(event.progress)
    if tuning.cancelled:
        raise KeyboardInterrupt
    assert isinstance(event, Finished)
    return event.result


@contextmanager
def quiet_optuna() -> Iterator[None]:
    usual = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(usual)


def _result(study: Study, progress: Progress) -> Result:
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
