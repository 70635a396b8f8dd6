"""A goal file, read and checked."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import tomlkit

from autotune.core.errors import Clash, InputError
from autotune.core.files import Document, is_matrix, parse_toml, read_text
from autotune.core.section import Section
from autotune.games.board_file import BoardGame
from autotune.games.game import Game
from autotune.games.load import load_game, read_game
from autotune.objective.analysis import measure
from autotune.objective.figures import Figures
from autotune.objective.goals import Verdict, goals_of, judge, metrics_of, read_objective
from autotune.objective.impossible import refuse_impossible
from autotune.search import paths
from autotune.search.board_space import BoardSpace, Candidate
from autotune.search.place import read_place
from autotune.search.ranges import ends_of
from autotune.search.repair import RepairSpace
from autotune.search.settings import Settings, read_settings
from autotune.search.vary import Knob, read_vary, turned
from autotune.study.folder import GAME, GOAL


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem(Settings):
    game: Game
    space: BoardSpace | RepairSpace

    def copies(self) -> dict[str, str]:
        """The goal and its game, comments and all. The copied goal names the copied game."""
        goal = tomlkit.parse(read_text(Path(self.file)))
        goal["game"] = GAME
        return {GOAL: goal.as_string(), GAME: read_text(Path(self.game.file))}

    def sources(self) -> list[Path]:
        return [Path(self.file), Path(self.game.file)]

    def verdict(self, candidate: Any) -> Verdict | None:
        """The analyzer's figures for a candidate, or None if it is no legal game."""
        try:
            game, figures = self.space.figures(candidate)
            return self.verdict_on(game, figures)
        except InputError:
            return None

    def verdict_on(self, game: Game, figures: Figures) -> Verdict:
        return judge(
            self.objective, measure(figures, metrics_of(self.objective, game, strict=False))
        )


def game_path(goal: Path, document: Document) -> Path:
    top = Section(document, str(goal))
    fix = "Give its path from the goal file's folder."
    path = top.file_in(goal.parent, "game", top.text("game"), fix)
    if is_matrix(path):
        fix = "Write the game as a flowchart, whose die ranges can be varied."
        top.fail("game", "a matrix has no values that can change on their own.", fix)
    return path


def load_problem(goal: Path) -> Problem:
    document = parse_toml(read_text(goal), goal)
    read_objective(Section(document, str(goal)))
    return read_problem(document, str(goal), load_game(game_path(goal, document)))


def read_problem(document: Document, file: str, game: Game) -> Problem:
    top = Section(document, file)
    objective = read_objective(top)
    settings = read_settings(top)
    if "params" in top:
        top.fail("params", "only a model has parameters.", "Set the values in the game's file.")
    top.one_of("repair", "place")
    top.one_of("repair", "vary")
    space: BoardSpace | RepairSpace
    if "repair" in top:
        space, sample = RepairSpace(top.table("repair"), game), game
    else:
        space = read_space(top, game)
        sample = space.figures(_legal_sample(space, top))[0]
    settled = isinstance(space, BoardSpace) and not space.slots and not space.knobs
    metrics_of(objective, sample, strict=settled)
    if isinstance(space, BoardSpace) and not any(kind.species.direction for kind in space.slots):
        for goal in goals_of(objective):
            if goal.name.startswith("portal_use") and not game.document.get("portal"):
                top.table("goals").fail(
                    goal.name, "the game has no portals.", "Add some to [place]."
                )
    refuse_impossible(goals_of(objective), file)
    return Problem(**settings, objective=objective, game=game, space=space)


def read_space(top: Section, game: Game) -> BoardSpace:
    base = paths.editable(game.document)
    knobs = read_vary(top.table("vary"), base)
    _check_knobs(top.table("vary"), base, knobs)
    last = 0
    if isinstance(game, BoardGame):
        last = game.board.squares
        for knob in knobs:
            if knob.steps == ("board", "squares"):
                last = max(_ends(knob)[0])
    elif top.table("place"):
        top.fail("place", "pieces can be placed only on a board.", "Use [vary] for this game.")
    return BoardSpace(base, game.file, knobs, read_place(top.table("place"), last), last)


def _ends(knob: Knob) -> list[list[Any]]:
    return [[options[i] for i in ends_of(options)] for options in knob.ranges.values()]


def _check_knobs(vary: Section, base: Document, knobs: list[Knob]) -> None:
    """Refuse a value that is wrong in itself. One that clashes with others is only stepped over."""
    sizes = [knob for knob in knobs if knob.steps == ("board", "squares")]
    for knob in sizes + knobs:
        for column in zip(*_ends(knob), strict=False):
            # The other knobs take a value too, since the file may need them; the board its largest.
            values = [
                value
                for other in knobs
                for value in (column if other is knob else [ends[-1] for ends in _ends(other)])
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


def _legal_sample(space: BoardSpace, top: Section) -> Candidate:
    random, fault = Random(0), None
    for _ in range(300 if space.ranges else 30):
        try:
            candidate = space.draw(random)
        except InputError as error:
            if not space.ranges:
                raise
            fault = error
            continue
        for _ in range(10):
            if not (fault := space.fault(candidate)):
                return candidate
            candidate = space.neighbour(candidate, random)
    assert fault
    if fault.file == top.file:
        raise fault
    problem = f"no legal game was found. In one that was tried, {fault.key}: {fault.problem}"
    top.fail("place" if space.slots else "vary", problem, fault.fix)
