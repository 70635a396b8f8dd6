"""What every goal file has, whether its game is solved or played."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Generic, Self, TypeVar

from autotune.core.files import Document
from autotune.core.section import Section
from autotune.games.game import Game
from autotune.metrics.evaluator import Evaluation
from autotune.metrics.goals import Objective, Verdict, judge_estimates
from autotune.search.refusals import Refusals
from autotune.search.spaces.space import Space
from autotune.study.trial import Trial

Candidate = TypeVar("Candidate")
LARGEST_SEED = 2**62


@dataclass(frozen=True)
class Settings:
    """The table [run]."""

    seed: int = 1
    seconds: float = 60
    boards: int = 10


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem(ABC, Generic[Candidate]):
    file: str
    document: Document
    objective: Objective
    settings: Settings
    space: Space[Candidate]
    refusals: Refusals = field(default_factory=Refusals)

    def with_settings(self, **changes: int | float) -> Self:
        """For a new run."""
        settings = replace(self.settings, **changes)  # type: ignore[arg-type]
        return replace(self, settings=settings, refusals=Refusals())

    @property
    def learns(self) -> bool:
        """Whether strong play has to learn each candidate."""
        return False

    def verdict(self, evaluation: Evaluation) -> Verdict:
        return judge_estimates(self.objective, evaluation.estimates)

    @abstractmethod
    def copies(self) -> dict[str, str]:
        """The text of each file that decides the results, by its name in the study folder."""

    @abstractmethod
    def sources(self) -> list[Path]:
        """The files that it was read from."""

    def tuned_game(self) -> Game | None:
        """As its designer wrote it. None for a model."""
        return None

    def sheets(self) -> Mapping[str, bytes]:
        """The spreadsheets that its game's tables came from, by their files."""
        return {}

    @abstractmethod
    def needs_our_sampler(self, on_a_cluster: bool) -> str:
        """What keeps Optuna's own samplers from searching it, if anything does."""

    def can_save(self, document: Document) -> bool:
        """Whether a candidate's file would be read again."""
        return True

    def files(self, best: Trial) -> Mapping[str, str]:
        """More files for the study folder, by name. This may run a model's code."""
        return {}


USUAL = Settings()
WITH_STRONG_PLAY = Settings(seconds=600, boards=1)  # as each version takes a minute to learn


def read_settings(top: Section, *more_keys: str, usual: Settings = USUAL) -> Settings:
    run = top.table("run").only("seed", "seconds", "boards", *more_keys)
    return Settings(
        seed=run.whole("seed", usual.seed, 0, LARGEST_SEED),
        seconds=float(run.positive("seconds", usual.seconds)),
        boards=run.whole("boards", usual.boards, 1),
    )
