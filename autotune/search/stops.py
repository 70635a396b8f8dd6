"""Why a search stops."""

from enum import StrEnum


class Stop(StrEnum):
    """Each completes "It stopped because ..."."""

    ENOUGH = "it found as many as were asked for"
    REPEATS = "it kept finding what it already had"
    NO_GAIN = "it stopped improving"
    EXHAUSTED = "there was nothing more to try"
    TRIALS = "it reached the most trials that were asked for"
    ILLEGAL = "it kept finding illegal candidates"
    FAILURES = "the model always failed"
    TIME = "its time ran out"
    CANCELLED = "it was interrupted"
