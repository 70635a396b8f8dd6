"""Playing many games a little further, each from where it was left."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from autotune.core.arrays import Floats
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inner
from autotune.core.random import Seed, branch
from autotune.core.records import Table
from autotune.games.hosted.kernels.cells import OUT
from autotune.playtests.likelihood.kernels.noting import Dropout, Tallying, note_log
from autotune.process.kernels.rules import winner_of
from autotune.rules.kernels import codes, draws
from autotune.rules.kernels.codes import FAULT, NEXT_SEAT, OVER, SEAT, Machine
from autotune.rules.kernels.draws import NO_FAULT
from autotune.rules.kernels.positions import (
    MOST_LITTER,
    TOO_LARGE,
    Reading,
    packed,
    read_counter,
    unpack,
)
from autotune.rules.kernels.run import run
from autotune.simulator.kernels.rules import Seated, pick_once

TURNS, ROUNDS, MOVES, FIRST_TALLY = range(4)  # a game's totals. The first three are its clocks
GOES_ON = -1  # in place of an ending
NO_STATUS = -1  # in place of its cell
PLAYED, NO_ROOM, FAULTY = range(3)  # how playing can turn out


@dataclass
class Parked:
    """One game, as it was left."""

    word: int  # this and the next say where its key lies
    words: int
    at: int  # the instruction to go on from
    seat: int  # from 1
    is_between_turns: int
    ending: int  # a label, or GOES_ON
    winner: int  # a seat from 0; or below 0, if there is none
    work: int


@dataclass(frozen=True, eq=False)
class Playing(Bundle):
    machine: Machine
    seated: Seated
    tallying: Tallying
    readings: Table[Reading]  # by mover, and within that by column
    status: int  # the cell that says whether the mover is out
    pause: int  # a stop at which only the counters matter: it packs a game between two turns
    seeds: Seed  # the second is room for one game's


@dataclass(frozen=True, eq=False)
class Progress(Bundle):
    """By game."""

    games: Table[Parked]
    totals: Floats
    values: Floats  # this and the next are as they stood after its last turn
    dropouts: Table[Dropout]
    limits: Floats  # of the clock
    clock: int
    most_work: int  # of one game


@inner
def _pack(machine: Machine) -> int:
    length = packed(machine)
    if length == TOO_LARGE:
        machine.state[0].fault = codes.LARGE_POSITION
    return length


@inner
def _draw(playing: Playing) -> bool:
    """False on a fault."""
    machine = playing.machine
    state = machine.state[0]
    if state.used - state.kept > MOST_LITTER:
        if _pack(machine) == TOO_LARGE:
            return False
        unpack(machine, machine.key, 0)
    stop = state.at
    state.fault = draws.open_draw(machine)
    if state.fault != NO_FAULT:
        return False
    pick_once(playing.seeds[1:], machine, playing.seated)
    return draws.take(machine, stop)


@inner
def _play(playing: Playing, progress: Progress, number: int) -> bool:
    """Until the game is over, or its clock is about to pass its limit. False on a fault."""
    machine = playing.machine
    state = machine.state[0]
    game = progress.games[number]
    totals = progress.totals[number]
    dropout = progress.dropouts[number]
    columns = progress.values.shape[1]
    is_out = False
    while game.work <= progress.most_work:
        is_time = totals[progress.clock] >= progress.limits[number]
        mover = machine.cells[SEAT].top - 1
        state.logged = 0
        if game.is_between_turns:
            is_out = playing.status != NO_STATUS and machine.cells[playing.status].top == OUT
            ticks = progress.clock == TURNS and not is_out
            if is_time and (ticks or (progress.clock == ROUNDS and mover == 0)):
                break
            totals[TURNS] += not is_out
            totals[ROUNDS] += mover == 0
            dropout.ending *= is_out
        else:
            is_move = draws.is_move(machine, state.at)
            if is_time and is_move and progress.clock == MOVES:
                break
            totals[MOVES] += is_move
            if not _draw(playing):
                return False
        state.stops_at_turns = 1
        op = run(machine)
        state.stops_at_turns = 0
        if op == FAULT:
            return False
        game.work += state.work + playing.seated.work[0]
        game.is_between_turns = op == NEXT_SEAT
        note_log(
            playing.tallying, machine.log[: state.logged], mover, totals[FIRST_TALLY:], dropout
        )
        for column in range(columns if op in (NEXT_SEAT, OVER) and not is_out else 0):
            reading = playing.readings[mover * columns + column]
            progress.values[number, column] = read_counter(machine, reading)
        if op == OVER:
            game.ending = machine.cells[machine.code[state.at].a].top
            winner = winner_of(machine)
            game.winner = (mover + winner) % machine.players if winner >= 0 else winner
            break
    return True


@hot
def play_on(
    playing: Playing, progress: Progress, keys: NDArray[np.uint8], new_keys: NDArray[np.uint64]
) -> int:
    """Each game has a seed of its own, so that like games of like rules have like luck."""
    machine = playing.machine
    state = machine.state[0]
    word = 0
    for number in range(len(progress.games)):
        game = progress.games[number]
        if game.ending != GOES_ON:
            continue
        playing.seeds[1] = branch(playing.seeds, number)
        unpack(machine, keys, 8 * game.word)
        state.at = game.at
        machine.cells[SEAT].top = game.seat
        if not _play(playing, progress, number):
            return FAULTY
        if game.ending != GOES_ON:
            continue
        game.at = state.at
        game.seat = machine.cells[SEAT].top
        if game.is_between_turns:
            state.at = playing.pause
        game.word = word
        game.words = _pack(machine)
        if game.words == TOO_LARGE:
            return FAULTY
        if word + game.words > len(new_keys):
            return NO_ROOM
        for part in range(game.words):
            new_keys[word + part] = machine.key_words[part]
        word += game.words
    return PLAYED
