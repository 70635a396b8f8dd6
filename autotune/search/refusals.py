"""Why candidates made no game that could be scored, so that a run can say so."""

from autotune.core.errors import InputError, TooLargeForBestPlay
from autotune.study.folder import Proofs


class Refusals:
    def __init__(self) -> None:
        self._first = ""
        self.too_large: set[object] = set()  # the candidates

    def add(self, candidate: object, error: InputError) -> None:
        where = f"{error.key}: " if error.key else ""
        self._first = self._first or f"{where}{error.problem}\n{error.fix}"
        if isinstance(error, TooLargeForBestPlay):
            self.too_large.add(candidate)

    def for_the_study(self) -> Proofs:
        if not self._first:
            return {}
        return {"refused_because": self._first, "refused_as_too_large": len(self.too_large)}
