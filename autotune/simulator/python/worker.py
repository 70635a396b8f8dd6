"""The process that calls a model. If the model hangs or crashes, only this process ends."""

import faulthandler
import json
import logging
import os
import pickle
import random
import sys
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from autotune.core.files import Document
from autotune.simulator.python.history import HISTORY, counts
from autotune.simulator.python.source import ModelSource, full_params, load, takes, trace
from autotune.simulator.python.sums import Sums, same_names, sums_of


class GamesToPlay(NamedTuple):
    """A game's random numbers follow from the stream and its number, whatever the parameters."""

    params: Document
    stream: tuple[int, ...]
    blocks: tuple[range, ...]
    timeout: float


class Propose(NamedTuple):
    params: Document
    stream: tuple[int, ...]
    hook: str
    goals: dict[str, tuple[float, float, int]]
    timeout: float


class Answer(NamedTuple):
    result: Any = None
    seconds: float = 0.0
    failure: str = ""
    hung: bool = False


class _Watchdog:
    """Ends the process from outside Python, with a traceback, when one call takes too long."""

    def __init__(self, log: BinaryIO, seconds: float) -> None:
        self.log = log
        self.seconds = seconds
        self.fed = -np.inf

    def feed(self) -> None:
        if time.monotonic() - self.fed > self.seconds / 10:  # setting it costs more than a game
            faulthandler.dump_traceback_later(self.seconds * 1.1, exit=True, file=self.log)
            self.fed = time.monotonic()


def _named(figures: Any) -> Mapping[str, Any]:
    if not isinstance(figures, Mapping) or not figures:
        raise TypeError(f'the model gave {figures!r:.60}. Give figures by name: {{"moves": 3}}.')
    return figures


def _columns(rows: list[Mapping[str, Any]]) -> dict[str, Any]:
    for row in rows:
        if row.keys() != rows[0].keys():
            same_names(list(row), list(rows[0]))
    return {name: [row[name] for row in rows] for name in rows[0]}


def _shared_random_numbers() -> bytes:
    """The state of the generators that a model may use in place of its own."""
    return pickle.dumps((random.getstate(), np.random.get_state()))


def _block(source: ModelSource, task: GamesToPlay, games: range, watchdog: _Watchdog) -> Sums:
    play = load(source).play
    params = full_params(source, task.params)
    seeds = np.random.SeedSequence(task.stream)
    bits = np.random.Philox(seeds)
    rng = np.random.Generator(bits)
    state = bits.state
    drew = False

    def call(number: int, **more: int) -> Mapping[str, Any]:
        nonlocal drew
        watchdog.feed()
        state["state"]["counter"][-1] = number  # each game has its own stretch of one stream
        bits.state = state
        figures = _named(play(dict(params), rng, **more))
        drew = drew or bool(bits.state["state"]["counter"][0] or seeds.n_children_spawned)
        return figures

    if takes(play, "games"):
        columns = dict(call(games.start, games=len(games)))
    else:
        columns = _columns([dict(call(number)) for number in games])
    if HISTORY in columns:
        counted = _columns(list(map(counts, columns.pop(HISTORY))))
        if taken := counted.keys() & columns.keys():
            raise ValueError(f"`{taken.pop()}` is counted from `{HISTORY}`. Leave it out.")
        columns |= counted
    return sums_of(columns, len(games), drew)


def _blocks(source: ModelSource, task: GamesToPlay, watchdog: _Watchdog) -> list[Sums]:
    before = _shared_random_numbers()
    blocks = [_block(source, task, games, watchdog) for games in task.blocks]
    if before == _shared_random_numbers():
        return blocks
    return [replace(sums, drew=True) for sums in blocks]


def _proposal(source: ModelSource, task: Propose) -> Document:
    hook = getattr(load(source), task.hook)
    more = {"goals": task.goals} if takes(hook, "goals") else {}
    values = hook(full_params(source, task.params), np.random.default_rng(task.stream), **more)
    # Only what a TOML file can hold is kept, so that the saved game is the one that was played.
    text = json.dumps(dict(values), default=lambda array: array.tolist(), allow_nan=False)
    plain: Document = json.loads(text)
    if _has_none(plain):
        raise ValueError(f"`{task.hook}` gave None as a value, which a game file can't hold.")
    return plain


def _has_none(value: Any) -> bool:
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return value is None or any(map(_has_none, inside))


def serve(log_path: str) -> None:
    tasks = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a model prints goes to standard error
    notices = logging.getLogger("autotune")
    notices.handlers = [logging.StreamHandler()]
    notices.level = logging.INFO
    source = pickle.load(tasks)
    with open(log_path, "wb") as log:
        faulthandler.enable(log)
        while tasks.peek(1):
            task = pickle.load(tasks)
            watchdog = _Watchdog(log, task.timeout)
            began = time.perf_counter()
            watchdog.feed()
            try:
                if isinstance(task, Propose):
                    result: Any = _proposal(source, task)
                else:
                    result = _blocks(source, task, watchdog)
                answer = Answer(result, time.perf_counter() - began)
            except (Exception, SystemExit) as error:
                answer = Answer(failure=trace(error))
            faulthandler.cancel_dump_traceback_later()
            sys.stdout.flush()
            pickle.dump(answer, answers)
            answers.flush()
