"""The studio's searches. Each is a Tuning, as on the command line."""

import tempfile
import threading
import traceback
from dataclasses import asdict, replace
from pathlib import Path

from autotune.core.errors import InputError
from autotune.core.files import Document, Value, parse_toml
from autotune.core.section import Section
from autotune.formats.load import read_game
from autotune.games.game import Game
from autotune.metrics.goals import pushed
from autotune.report.pictures.draw import can_draw, draw
from autotune.search.model_problem import read_model_problem
from autotune.search.reading import read_problem
from autotune.search.run import Progress
from autotune.search.strategies.choose import AnyProblem
from autotune.simulator.python.game import code_in
from autotune.studio.desk import Desk
from autotune.studio.draft import GAME, GOAL, Draft, about
from autotune.studio.folder import OWN, inside
from autotune.studio.pieces import adopted, renamed
from autotune.studio.view import fault
from autotune.study import folder, selection
from autotune.study.findings import advised
from autotune.study.trial import Trial
from autotune.tuning import Finished, Options, Tried, Tuning

_RETUNE_SECONDS = 4  # before it says that it found nothing; a search has the goal's own time
_PUSHING_TRIALS = 6  # of a re-tune whose goal can always be pushed further
_GALLERY = 24


def model_problem(desk: Desk, draft: Draft, run_code: bool) -> AnyProblem:
    top, beside = Section(draft.goal, str(desk.goal_file)), desk.goal_file.parent
    file, _ = code_in(top.text("model"))
    if file and not run_code:
        top.fail(
            "model", "this is Python code, which would run.", "Start the studio with --run-code."
        )
    named = [
        one["file"]
        for one in top.table("params").data.values()
        if isinstance(one, dict) and "file" in one
    ]
    for name in [file] * bool(file) + named:
        inside(beside / str(name).replace("\\", "/"))
    return read_model_problem(top.data, top.file)


def game_problem(draft: Draft) -> AnyProblem:
    if not draft.goal.get("goals"):
        raise InputError("", "", "there is no goal yet.", "Add one first.")
    with about(GAME):
        goal, game = adopted(draft), draft.game
        problem = read_problem(goal, GOAL, game, game if "start_from" in goal else None)
    text = draft.game_text if "name" in parse_toml(draft.game_text, GAME) else ""
    texts = {folder.GOAL: draft.with_goal(goal).goal_text, folder.GAME: text, folder.START: text}
    return replace(problem, texts=texts)


def with_trial(draft: Draft, trial: Trial) -> Draft:
    """`draft` is the one that was searched."""
    goal = adopted(draft)
    mouths = (name.split(".") for name in trial.params)
    renamed(
        goal,
        {
            f"{path[0]}.{path[1]}": f"{path[0]}.{trial.params['.'.join(path)]}"
            for path in mouths
            if path[::2] in (["portal", "from"], ["square", "at"])
        },
    )
    return draft.with_game(trial.document(draft.game.document)).with_goal(goal)


class Search:
    def __init__(self, draft: Draft, problem: AnyProblem, options: Options) -> None:
        self.draft, self.tuning = draft, Tuning(problem, options)
        self.progress, self.trials = Progress(), list[Trial]()
        self.finished: Finished | None = None
        self._fault: Document | None = None
        self._cards: dict[int, Document] = {}

    def run(self) -> None:
        for event in self.tuning.events():
            if isinstance(event, Tried):
                self.trials.append(event.trial)
                self.progress = event.progress
            elif isinstance(event, Finished):
                self.trials, self.progress, self.finished = (
                    event.study.trials,
                    event.progress,
                    event,
                )

    def start(self) -> None:
        def run() -> None:
            try:
                self.run()
            except InputError as error:
                self._fault = fault(error, self.draft)
            except Exception as error:
                traceback.print_exc()
                self._fault = {
                    "problem": f"The search failed: {error}",
                    "fix": "The terminal has more.",
                }

        self.thread = threading.Thread(target=run, daemon=True)
        self.thread.start()

    @property
    def is_over(self) -> bool:
        return bool(self.finished or self._fault)

    @property
    def best(self) -> Trial | None:
        return selection.best(self.trials, self.tuning.problem.objective)

    def _game(self, trial: Trial) -> Game | None:
        own = self.draft.game.document if self.draft.game_text else None
        return read_game(trial.document(own), GAME) if own else None

    def _card(self, trial: Trial) -> Document:
        if trial.number not in self._cards:
            game, goals = self._game(trial), trial.verdict(self.tuning.problem.objective).goals
            is_drawn = game and not game.program and can_draw(game)
            self._cards[trial.number] = {
                "number": trial.number,
                "picture": draw(game, rules=False) if game and is_drawn else "",
                "words": trial.words,
                "rows": list(map(asdict, goals)),
                "can_use": bool(game),
            }
        return self._cards[trial.number]

    def state(self) -> dict[str, Value]:
        problem, finished, is_over = self.tuning.problem, self.finished, self.is_over
        trials, best = list(self.trials), self.best
        shown = [trial for trial in trials if trial.kept or (trial is best and trial.met)]
        shown.sort(key=lambda trial: selection.rank(trial, problem.objective))
        found = self.progress.boards / problem.settings.boards * (not pushed(problem.objective))
        return {
            "over": is_over,
            "done": min(max(self.progress.seconds / problem.settings.seconds, found), 1),
            "scored": self.progress.boards_scored,
            "met": bool(best and best.met),
            "cards": [
                self._card(one)
                for one in (shown or (advised(finished.study) if finished else []))[:_GALLERY]
            ],
            "notes": finished.result.notes if finished else [],
            "stopped": f"It stopped because {finished.stopped_because}." if finished else "",
            "study": finished
            and self.tuning.options.writes_files
            and finished.result.study.as_posix(),
            "fault": self._fault,
        }


def long_search(desk: Desk, run_code: bool) -> Search:
    draft = desk.draft
    problem = game_problem(draft) if desk.game_file else model_problem(desk, draft, run_code)
    return Search(draft, problem, Options(out=inside(Path("studies", desk.goal_file.stem))))


def quick_search(draft: Draft) -> Search:
    """For the first board that meets the goal, which is the one that stays near the draft."""
    problem = game_problem(draft).with_settings(boards=1)
    trials = _PUSHING_TRIALS if pushed(problem.objective) else None
    return Search(
        draft, problem, Options(jobs=1, seconds=_RETUNE_SECONDS, trials=trials, writes_files=False)
    )


def run_quickly(search: Search) -> None:
    """Its study is not kept."""
    inside(OWN).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=inside(OWN)) as own:
        search.tuning.options = replace(search.tuning.options, out=Path(own))
        search.run()
