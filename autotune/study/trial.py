"""A finished trial, as a study keeps it. It holds its whole board, so it opens in any release."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autotune.core.files import Document, Value
from autotune.metrics.analysis import Analysis
from autotune.metrics.goals import Objective, Verdict, judge

_METRIC = "metric: "
_FIELDS = ("params", "changes", "words", "spots", "intervals", "kept", "scored", "seed", "burst")
_IF_ANY = ("games", "confirmation", "failure", "unknown", "blemishes", "strength")


@dataclass(frozen=True)
class Trial:
    number: int
    met: bool
    score: float
    metrics: dict[str, float | None]
    params: Mapping[str, str | int | float]  # of the board itself, after any repair
    changes: Document  # the tables that differ from the game's; None for one that is gone
    words: list[str]
    spots: list[str]
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    kept: bool = False  # in boards/
    scored: int = 1
    seed: int = 0
    burst: int | None = None
    games: int = 0  # behind its figures, if they are sampled
    confirmation: int = 0  # its place among the study's confirmations on fresh seeds, if any
    failure: str = ""  # the model's traceback
    unknown: dict[str, str] = field(
        default_factory=dict
    )  # why, for each figure missing or in doubt
    blemishes: Sequence[float] = ()  # if it is met: how untidy it is, or how far from the start
    strength: Sequence[str] = ()  # sentences on how good its strong play is, if it has any

    def document(self, game: Document) -> Document:
        return {key: value for key, value in (game | self.changes).items() if value is not None}

    def verdict(self, objective: Objective) -> Verdict:
        doubts = {n: why for n, why in self.unknown.items() if self.metrics.get(n) is not None}
        analysis = Analysis(self.metrics, intervals=self.intervals, doubts=doubts)
        return Verdict(self.met, self.score, judge(objective, analysis).goals)

    def attrs(self) -> Document:
        """Optuna's user attributes. Metrics stand alone there, so that the dashboard plots them."""
        metrics = {_METRIC + name: value for name, value in self.metrics.items()}
        board = {name: getattr(self, name) for name in _FIELDS}
        board |= {name: getattr(self, name) for name in _IF_ANY if getattr(self, name)}
        return {"met": self.met, "score": self.score, **metrics, "board": board}


def from_attrs(number: int, attrs: Mapping[str, Value]) -> Trial:
    metrics = {k.removeprefix(_METRIC): v for k, v in attrs.items() if k.startswith(_METRIC)}
    board = {name: attrs["board"][name] for name in _FIELDS}
    board |= {name: attrs["board"][name] for name in _IF_ANY if name in attrs["board"]}
    board["intervals"] = {name: tuple(ends) for name, ends in board["intervals"].items()}
    board["blemishes"] = tuple(board.get("blemishes", ()))
    board["strength"] = tuple(board.get("strength", ()))
    return Trial(number, bool(attrs["met"]), float(attrs["score"]), metrics, **board)


def changes_of(document: Document, game: Document) -> Document:
    return {key: document.get(key) for key in document | game if document.get(key) != game.get(key)}
