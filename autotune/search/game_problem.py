"""A goal file whose game is solved, read and checked."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from random import Random
from typing import Protocol, TypeVar

import tomlkit

from autotune.core.clock import OutOfTime
from autotune.core.errors import Clash, InputError
from autotune.core.files import Document, Value, is_matrix, parse_toml, read_text, to_toml
from autotune.core.section import Section
from autotune.formats import paths
from autotune.formats.load import load_game, read_game
from autotune.games.game import Game
from autotune.metrics.evaluator import Evaluation, Posed, answers_for, solved
from autotune.metrics.goals import goals_of, metrics_of, read_objective
from autotune.metrics.impossible import refuse_impossible
from autotune.metrics.registry import Metric
from autotune.process.chain import Chain
from autotune.process.table import Sitting
from autotune.rules.positions import TooLarge
from autotune.search.confirming import confirmed
from autotune.search.problem import LARGEST_SEED, Problem, read_settings
from autotune.search.spaces import shape
from autotune.search.spaces.game_space import GameSpace
from autotune.search.spaces.place import read_place
from autotune.search.spaces.repair import Edits, RepairSpace
from autotune.search.spaces.space import Coverage, Space
from autotune.search.spaces.vary import Knob, read_vary, turned
from autotune.simulator.playing import Playing
from autotune.solver.solution import BetterPlayed, Solution
from autotune.study.folder import GAME, GOAL

Candidate = TypeVar("Candidate")
# Draws and then steps, in search of one legal game. Values to vary make more draws worth a try.
_DRAWS, _DRAWS_WITH_VALUES, _STEPS = 30, 300, 10
_DEAR_TABLE = 100_000  # positions of all the pawns, which take as long as playing does
_DEAR_ROWS = 20_000  # a few milliseconds even for the compiled scorer


class SolvedSpace(Space[Candidate], Protocol):
    @property
    def coverage(self) -> Coverage: ...

    def finer(self, times: int) -> "SolvedSpace[Candidate]":
        """With more steps in each range that was given none."""

    def chain(self, candidate: Candidate) -> Chain:
        """From the values in its slots. Raises InputError if it is illegal."""

    def game(self, candidate: Candidate) -> Game:
        """Whose places and players the metrics are about."""


@dataclass(frozen=True, eq=False, kw_only=True)
class GameProblem(Problem[Candidate]):
    game: Game
    space: SolvedSpace[Candidate]
    fineness: int = 1

    def finer(self, times: int) -> "GameProblem[Candidate]":
        return replace(self, space=self.space.finer(times), fineness=times) if times > 1 else self

    def copies(self) -> dict[str, str]:
        """With their comments, if they came from files. The copied goal names the copied game."""
        goal = tomlkit.parse(read_text(Path(self.file)) if self.file else to_toml(self.document))
        goal["game"] = GAME
        game = read_text(Path(self.game.file)) if self.game.file else to_toml(self.game.document)
        return {GOAL: goal.as_string(), GAME: game}

    def sources(self) -> list[Path]:
        return [Path(file) for file in (self.file, self.game.file) if file]

    def needs_our_sampler(self, on_a_cluster: bool) -> str:
        return "--scheduler" if on_a_cluster else "[repair]" if "repair" in self.document else ""

    def can_save(self, document: Document) -> bool:
        try:
            metrics_of(self.objective, read_game(document, ""), strict=False)
        except InputError:
            return False
        return True

    @cached_property
    def metrics_on(self) -> Callable[[Game], list[Metric]]:
        return lru_cache(maxsize=16)(lambda game: metrics_of(self.objective, game, strict=False))

    def pose(self, candidate: Candidate) -> Posed:
        return Posed(
            answers_for(lambda: self.space.chain(candidate)),
            self.metrics_on(self.space.game(candidate)),
        )

    def evaluate(self, candidate: Candidate) -> Evaluation:
        """Raises InputError if it is no legal game."""
        answers, metrics = self.pose(candidate)
        sitting = None if isinstance(answers, Playing) else answers.rules.sitting
        if isinstance(answers, Solution) and not (
            sitting and _is_large(sitting) and not sitting.chooses
        ):
            return Evaluation(solved(answers, metrics))
        usual = (
            answers.games
            if isinstance(answers, Playing)
            else BetterPlayed(sitting.moves if sitting else 0).games
        )
        fresh = zlib.crc32(repr(self.space.params(candidate)).encode()) + LARGEST_SEED
        seed = self.settings.seed
        return confirmed(
            self.objective, partial(solved, answers, metrics), usual, seed, seed + fresh
        )

    def evaluation(self, candidate: Candidate) -> Evaluation | None:
        """The solver's. None if it is no legal game, or there was no time to find that out."""
        try:
            return self.evaluate(candidate)
        except (InputError, OutOfTime):
            return None


AnyGameProblem = GameProblem[shape.Candidate] | GameProblem[Edits]


def game_path(goal: Path, document: Document) -> Path:
    top = Section(document, str(goal))
    fix = "Give its path from the goal file's folder."
    path = top.file_in(goal.parent, "game", top.text("game"), fix)
    if is_matrix(path):
        fix = "Write the game as a flowchart, whose die ranges can be varied."
        top.fail("game", "a matrix has no values that can change on their own.", fix)
    return path


def load_game_problem(goal: Path, document: Document | None = None) -> AnyGameProblem:
    document = parse_toml(read_text(goal), goal) if document is None else document
    read_objective(Section(document, str(goal)))
    return read_problem(document, str(goal), load_game(game_path(goal, document)))


def read_problem(document: Document, file: str, game: Game) -> AnyGameProblem:
    top = Section(document, file)
    objective, settings = read_objective(top), read_settings(top)
    if "params" in top:
        top.fail("params", "only a model has parameters.", "Set the values in the game's file.")
    top.one_of("repair", "place")
    top.one_of("repair", "vary")

    def problem(space: SolvedSpace[Candidate]) -> GameProblem[Candidate]:
        refuse_impossible(goals_of(objective), file)
        return GameProblem(
            file=file,
            document=document,
            objective=objective,
            settings=settings,
            game=game,
            space=space,
        )

    if "repair" in top:
        repairs = RepairSpace(top.table("repair"), game)
        metrics_of(objective, game, strict=False)
        return problem(repairs)
    space = read_space(top, game)
    # The designer's own rules have been explored already, and that may have taken seconds.
    sample = game if game.program and space.own() else _legal_sample(space, top)
    metrics_of(objective, sample, strict=not space.kinds and not space.knobs)
    if not any(kind.species.direction for kind in space.kinds) and not game.document.get("portal"):
        for goal in (goal for goal in goals_of(objective) if goal.name.startswith("portal_use")):
            top.table("goals").fail(goal.name, "the game has no portals.", "Add some to [place].")
    return problem(space)


def read_space(top: Section, game: Game) -> GameSpace:
    base = paths.editable(game.document)
    knobs = read_vary(top.table("vary"), base, game.worked_out)
    _check_knobs(top.table("vary"), base, knobs)
    last = game.board.squares if game.board else 0
    for knob in knobs:
        if knob.steps == ("board", "squares"):
            last = max(_ends(knob)[0])
    if not game.board and top.table("place"):
        top.fail("place", "pieces can be placed only on a board.", "Use [vary] for this game.")
    return GameSpace(
        base,
        game.file,
        knobs,
        read_place(top.table("place"), last),
        last,
        _is_played(game),
    )


def _ends(knob: Knob) -> list[list[Value]]:
    return [[p.options[i] for i in p.options.telling()] for p in knob.parameters]


def _is_large(sitting: Sitting) -> bool:
    return sitting.positions(rotates=False) > sitting.most_positions


def _is_played(game: Game) -> bool:
    """Whether its candidates are better played than solved."""
    chain = game.solvable
    if isinstance(chain, TooLarge):
        return True
    sitting = chain.sitting
    return bool(sitting and not sitting.chooses and sitting.positions(rotates=False) > _DEAR_TABLE)


def is_dear(problem: GameProblem[Candidate]) -> bool:
    """Whether scoring a candidate takes far longer than fitting the figures so far."""
    chain = problem.game.solvable
    if isinstance(chain, TooLarge) or chain.chooser or chain.sitting:
        return True
    return bool(problem.game.program and len(chain.target) > _DEAR_ROWS)


def _check_knobs(vary: Section, base: Document, knobs: list[Knob]) -> None:
    """Refuse a value that is wrong in itself. One that clashes with others is only stepped over."""
    knobs = [knob for knob in knobs if knob.can_be_wrong]
    sizes = [knob for knob in knobs if knob.steps == ("board", "squares")]
    # The other knobs take a value too, since the file may need them; the board its largest.
    highest = [[ends[-1] for ends in _ends(knob)] for knob in knobs]
    for knob in sizes + knobs:
        for column in zip(*_ends(knob), strict=False):
            values = [
                column if other is knob else high
                for other, high in zip(knobs, highest, strict=True)
            ]
            try:
                with suppress(Clash):
                    read_game(turned(base, knobs, values), "")
            except InputError as error:
                if knob in sizes and error.key.startswith(("portal", "square", "edge")):
                    continue
                named = [k for k in knobs if error.key.endswith(str(k.steps[-1]))]
                culprit = knob if knob in named or not named else named[0]
                vary.fail(culprit.path, f"in the game, {error.key}: {error.problem}", error.fix)


def _legal_sample(space: GameSpace, top: Section) -> Game:
    random, fault = Random(0), None
    for draws in range(_DRAWS_WITH_VALUES if space.ranges else _DRAWS):
        try:
            candidate = space.draw(random, from_own=not draws)
        except InputError as error:
            fault = error
            if space.ranges:
                continue
            break
        for _ in range(_STEPS):
            try:
                with suppress(TooLarge):
                    space.chain(candidate)
                return read_game(space.document(candidate), space.file)
            except InputError as error:
                fault, candidate = error, space.neighbour(candidate, random)
    assert fault
    if fault.file == top.file and fault.key.startswith("place") and space.kinds:
        raise fault
    where = f"{fault.key}: " if fault.key != "place" else ""
    problem = f"no legal game was found. In one that was tried, {where}{fault.problem}"
    top.fail("place" if space.kinds else "vary", problem, fault.fix)
