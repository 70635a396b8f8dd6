"""A goal file that names a model, read and checked. This runs the model's code."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from autotune.core.errors import InputError
from autotune.core.files import Document, text_of, to_toml
from autotune.core.section import Section
from autotune.metrics.goals import DESIGN_KEYS, read_objective
from autotune.search.problem import Problem, read_settings
from autotune.search.spaces.model_space import ModelSpace, read_ranges
from autotune.simulator.python.game import ModelGame, read_model_game
from autotune.simulator.python.sampling import FIRST_GAMES, TIMEOUT
from autotune.simulator.python.source import full_params, load
from autotune.study.folder import GAME, GOAL
from autotune.study.trial import Trial

MOST_GAMES = 10**9
_USUAL_GAMES = 1_000_000
_LONGEST_TIMEOUT = 1e6


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelProblem(Problem[Document]):
    game: ModelGame
    space: ModelSpace
    games: int  # the most for one candidate
    timeout: float

    @property
    def has_own_space(self) -> bool:
        model = load(self.game.source)
        return bool(model.draw or model.move)

    def copies(self) -> dict[str, str]:
        """The text of each file that decides the results, by its name in the study folder."""
        goal = tomlkit.parse(text_of(self.file, self.document))
        game = self.game.document
        goal["model"] = game["model"]
        for key, _ in self.game.source.files:
            goal["params"][key]["file"] = game["params"][key]["file"]
        return {GOAL: goal.as_string(), GAME: to_toml(game), **self.game.copies}

    def sources(self) -> list[Path]:
        own = [Path(self.file)] if self.file else []
        return [*own, *self.game.read_from]

    def needs_our_sampler(self, on_a_cluster: bool) -> str:
        return "a model's own space" if self.has_own_space else ""

    def files(self, best: Trial) -> Mapping[str, str]:
        files = load(self.game.source).files
        source = self.game.source
        return (
            dict(files(full_params(source, best.document(self.game.document)["params"])))
            if files
            else {}
        )


def read_model_problem(document: Document, file: str) -> ModelProblem:
    top = Section(document, file)
    objective = read_objective(top)
    settings = read_settings(top, "games", "timeout")
    for key in ("place", "repair"):
        if key in top:
            raise InputError(file, key, "a model has no board to change.", "Use [vary].")
    for key in (key for key in DESIGN_KEYS if key in top):
        top.fail(key, "this is for a game in TOML, and not for a model.", "Remove it.")
    run = top.table("run")
    game = read_model_game(top)
    return ModelProblem(
        file=file,
        document=document,
        settings=settings,
        objective=objective,
        games=run.whole("games", _USUAL_GAMES, FIRST_GAMES, MOST_GAMES),
        timeout=read_timeout(run),
        game=game,
        space=ModelSpace(game, read_ranges(top.table("vary"), game)),
    )


def read_timeout(run: Section) -> float:
    return min(float(run.positive("timeout", TIMEOUT)), _LONGEST_TIMEOUT)
