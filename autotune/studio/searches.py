"""The studio's searches. Each is a Tuning, as on the command line."""

import itertools
import tempfile
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from autotune.core.activity import listening
from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.core.section import Section
from autotune.core.words import capital
from autotune.metrics.goals import goals_of, pushed, read_objective
from autotune.search.model_problem import read_model_problem
from autotune.search.reading import read_problem
from autotune.search.run import Progress
from autotune.search.strategies.choose import AnyProblem
from autotune.simulator.python.game import code_in
from autotune.studio.draft import GAME, GOAL, Draft, about
from autotune.studio.edits.counts import from_own_game
from autotune.studio.edits.trials import TrialChange
from autotune.studio.faults import fault
from autotune.studio.files.desk import Desk
from autotune.studio.files.folder import OWN, inside
from autotune.studio.words import DesignersWords
from autotune.study import folder, selection
from autotune.study.trial import Trial
from autotune.tuning import Finished, Options, Tried, Tuning

_RETUNE_SECONDS = 4  # before it says that it found nothing; a search has the goal's own time
_PUSHING_TRIALS = 6  # of a re-tune whose goal can always be pushed further
_numbers = itertools.count(1)


def _model_problem(desk: Desk, draft: Draft, run_code: bool) -> AnyProblem:
    top = Section(draft.goal, str(desk.goal_file))
    beside = desk.goal_file.parent
    file, _ = code_in(top.text("model"))
    if file and not run_code:
        fix = "Start the studio with --run-code."
        top.fail("model", "this is Python code, which would run.", fix)
    params = top.table("params").data.values()
    named = [one["file"] for one in params if isinstance(one, dict) and "file" in one]
    for name in [file, *named] if file else named:
        inside(beside / str(name).replace("\\", "/"))
    return read_model_problem(top.data, top.file)


@contextmanager
def _in_a_designers_words(draft: Draft) -> Iterator[None]:
    """Some goals are refused at once, since no game could meet them all."""
    try:
        yield
    except InputError as error:
        if error.key != "goals":
            raise
        goals = goals_of(read_objective(Section(draft.goal, GOAL)))
        problem = DesignersWords(draft.game).reworded(error.problem, goals)
        raise InputError("", "", problem, error.fix) from None


def _game_problem(draft: Draft) -> AnyProblem:
    if not draft.goal.get("goals") and not draft.goal.get("cases"):
        raise InputError("", "", "there is no goal yet.", "Press Add a goal first.")
    with about(GAME), _in_a_designers_words(draft):
        goal = from_own_game(draft)
        game = draft.game
        problem = read_problem(goal, GOAL, game, game if "start_from" in goal else None)
    is_whole = "name" in draft.game_tables and not game.sheets
    text = draft.game_text if is_whole else ""
    texts = {folder.GOAL: draft.with_goal(goal).goal_text, folder.GAME: text, folder.START: text}
    return replace(problem, texts=texts)


class Search:
    def __init__(self, draft: Draft, problem: AnyProblem, options: Options) -> None:
        self.number = next(_numbers)  # by which its cards name it
        self.draft = draft
        self.tuning = Tuning(problem, options)
        self.progress = Progress()
        self.trials: list[Trial] = []
        self.finished: Finished | None = None
        self.fault: Document | None = None
        self.doing = ""  # in words, where the trials lie minutes apart
        self._changes: dict[int, TrialChange] = {}

    def run(self) -> None:
        with listening(self._note) if self.tuning.problem.learns else nullcontext():
            self._follow()

    def _note(self, words: str) -> None:
        self.doing = f"{capital(words)}."

    def _follow(self) -> None:
        for event in self.tuning.events():
            if isinstance(event, Tried):
                self.trials.append(event.trial)
                self.progress = event.progress
            elif isinstance(event, Finished):
                self.trials = event.study.trials
                self.progress = event.progress
                self.finished = event

    def _run_and_tell(self) -> None:
        try:
            self.run()
        except InputError as error:
            self.fault = fault(error, self.draft)
        except Exception as error:
            traceback.print_exc()
            self.fault = {"problem": f"The search failed: {error}", "fix": "The terminal has more."}

    def start(self) -> None:
        self.thread = threading.Thread(target=self._run_and_tell, daemon=True)
        self.thread.start()

    @property
    def is_over(self) -> bool:
        return bool(self.finished or self.fault)

    @property
    def best(self) -> Trial | None:
        return selection.best(self.trials, self.tuning.problem.objective)

    @property
    def has_no_room(self) -> bool:
        """Whether there is nothing that it may change."""
        space = self.tuning.problem.space
        is_fixed = all(one.single() for one in space.distributions.values())
        return bool(self.draft.game_text) and is_fixed and space.own() is not None

    def change_of(self, trial: Trial) -> TrialChange:
        if trial.number not in self._changes:
            self._changes[trial.number] = TrialChange(self.draft, trial)
        return self._changes[trial.number]


def long_search(desk: Desk, run_code: bool) -> Search:
    draft = desk.draft
    problem = _game_problem(draft) if desk.game_file else _model_problem(desk, draft, run_code)
    out = inside(Path("studies", desk.goal_file.stem))
    return Search(draft, problem, Options(out=out, game_file=desk.game_file))


def quick_search(draft: Draft) -> Search:
    """For the first board that meets the goal, which is the one that stays near the draft."""
    problem = _game_problem(draft).with_settings(boards=1)
    if problem.learns:
        why = "a re-tune has only a few seconds, and strong play has to learn each version."
        raise InputError("", "", why, "Open Search, which takes some minutes.")
    trials = _PUSHING_TRIALS if pushed(problem.objective) else None
    options = Options(jobs=1, seconds=_RETUNE_SECONDS, trials=trials, writes_files=False)
    return Search(draft, problem, options)


def run_quickly(search: Search) -> None:
    """Its study is not kept."""
    inside(OWN).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=inside(OWN)) as own:
        search.tuning.options = replace(search.tuning.options, out=Path(own))
        search.run()
