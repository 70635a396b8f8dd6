"""The commands that make and show studies."""

from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from autotune.cli.arguments import AsJson
from autotune.cli.terminal import command, say, say_goals, say_json, say_notes, say_table, warn
from autotune.cli.waiting import showing_activity
from autotune.core.words import counted

if TYPE_CHECKING:
    from autotune.study.folder import Study
    from autotune.tuning import Finished

StudyFolder = Annotated[
    Path | None, Argument(metavar="[STUDY]", help="By default the latest in studies/.")
]
Storage = Annotated[
    str | None, Option(metavar="URL", envvar="AUTOTUNE_STORAGE", help="A PostgreSQL database.")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler.")]


def run(
    goal: Annotated[Path, Argument(help="A goal file.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="By default studies/<the goal's name>.")
    ] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same results.")] = None,
    seconds: Annotated[float | None, Option(help="The most time to search.")] = None,
    trials: Annotated[int | None, Option(help="The most trials to add.")] = None,
    sampler: Annotated[
        str, Option(metavar="NAME", help="anneal, tpe, nsga2 or random.")
    ] = "anneal",
    jobs: Annotated[int | None, Option(help="Cores to use. By default all.")] = None,
    scheduler: Scheduler = None,
    storage: Storage = None,
    json: AsJson = False,
) -> None:
    """Search for versions of a game that meet a goal. Exit with 1 if none is found.

    A goal that names a model of your own runs that code.
    """
    from autotune.cli.progress import follow
    from autotune.tuning import Options, Tuning, interruptible, load_problem

    options = Options(out, seed, seconds, trials, sampler, jobs, scheduler, storage)
    with showing_activity():
        events = interruptible(Tuning(load_problem(goal), options))
        started = next(events)
    finished = follow(chain([started], events))
    if json:
        from dataclasses import asdict

        for note in finished.study.notes:
            warn(note)
        say_json(asdict(finished.result))
    else:
        _say_result(goal, finished)
    raise Exit(0 if finished.result.met else 1)


def _say_result(goal: Path, finished: "Finished") -> None:
    from autotune.metrics.goals import pushed
    from autotune.report.result_files import sheet_paths
    from autotune.report.study_files import BEST, REPORT, file_name
    from autotune.study import selection

    result = finished.result
    study = finished.study
    progress = finished.progress
    scored = counted(progress.boards_scored, "candidate")
    work = f"{counted(progress.trials, 'trial')} and {scored} scored"
    stopped = f"It stopped because {finished.stopped_because}."
    say(f"The search took {progress.seconds:.2f} s, for {work}. {stopped}")
    if best := selection.best(study.trials, study.objective):
        say(
            "",
            "Every goal is met." if best.met else "Not every goal is met. This is the nearest.",
            "",
        )
        say_goals(result.goals)
        say_notes([f"  {words}" for words in best.words])
    if front := selection.trade_offs(study.trials, study.objective):
        names = [goal.name for goal in pushed(study.objective)]
        say("", "The trade-off. None of these beats another in every respect:", "")
        say_table(
            ["file", *names], [[f"front/{file_name(t)}", *map(t.metrics.get, names)] for t in front]
        )
    say_notes(result.notes)
    found = f"{len(result.boards)} that meet the goal"
    files = {BEST: "the best" if result.met else "the nearest"}
    for file, path in sheet_paths(study, study.folder / BEST).items():
        files[path.name] = f"{file}, with its numbers"
    files["boards/"] = found
    if not result.met:
        pictures = "" if study.is_played else ", and their pictures"
        files["advice/"] = f"the {study.noun}s named above{pictures}"
    files |= {REPORT: "open it in a browser", "trials.csv": counted(result.trials, "trial")}
    width = max(map(len, files)) + 1
    say(
        "",
        f"In {result.study}:",
        *(f"  {n:<{width}} {what}" for n, what in files.items() if (result.study / n).exists()),
    )
    if result.best:
        look = ["analyze", result.best, "--goal", goal]
        look += ["--games", 2 * best.games] if best and best.games else []
        look += ["--run-code"] if ":" in study.game.get("model", "") else []
        say("", "Next:", command(*look), command("dashboard", result.study))


def _read(folder: Path | None) -> "Study":
    from autotune.study.folder import latest_study, read_study

    study = read_study(folder or latest_study(Path("studies")))
    for note in study.notes:
        warn(note)
    return study


def report(
    study: StudyFolder = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="By default the study's report.html.")
    ] = None,
) -> None:
    """Rebuild a study's report."""
    from autotune.cli.output import write_output
    from autotune.report.page import study_page
    from autotune.report.study_files import REPORT

    opened = _read(study)
    folder = opened.folder.resolve()
    # A damaged study is left as it is, so its report goes beside it.
    usual = (
        folder.with_name(f"{folder.name}.{REPORT}") if opened.unreadable else opened.folder / REPORT
    )
    with showing_activity():
        page = study_page(opened)
    write_output(out or usual, page)


def dashboard(
    study: StudyFolder = None,
    port: Annotated[
        int | None,
        Option(min=0, max=65535, help="By default 8080, if it is free. 0 takes any free one."),
    ] = None,
    storage: Storage = None,
) -> None:
    """Look through a study in optuna-dashboard, on this machine only."""
    from autotune.report.dashboard import serve
    from autotune.study.database import Database
    from autotune.tuning import quiet_optuna

    def on_ready(address: str) -> None:
        print(f"Open {address} in a browser. Ctrl-C stops it.", flush=True)

    with quiet_optuna(), suppress(KeyboardInterrupt):
        serve(Database(storage) if storage and not study else _read(study), port, on_ready)
