"""Games that could end, but go on for ever because of what the players choose."""

from typing import NamedTuple

import numpy as np

from autotune.core.arrays import Flags
from autotune.core.words import listed
from autotune.process.chain import Chain
from autotune.process.chooser import Chooser

_CHOICES = 50  # that are looked at, for the names of the options


class Stalling(NamedTuple):
    note: str
    is_the_only_trap: bool


def stalling_of(chain: Chain, trapped: Flags) -> Stalling | None:
    """None if no choice is to blame. `trapped` has the states that play goes round for ever."""
    chooser = chain.chooser
    if not chooser or not trapped.any():
        return None
    stalls = trapped.copy()
    stalls[trapped] = chooser.could_end(np.flatnonzero(trapped))
    if stalls.any():
        return Stalling(_note(chooser, stalls), bool(stalls[trapped].all()))
    # A style's other options are never explored, so whether they would end the game is not known.
    rules = chain.routes.playable
    if rules and rules.program.endings and not chain.ending.any() and _has_a_style(chooser):
        return Stalling("In this style of play no ending is reached: it goes on for ever.", True)
    return None


def _has_a_style(chooser: Chooser) -> bool:
    return not chooser.play.is_all_best


def _note(chooser: Chooser, stalls: Flags) -> str:
    decisions = chooser.decisions(stalls.astype(float), _CHOICES)
    taken = (name for name, share in zip(decisions.option, decisions.share, strict=True) if share)
    options = listed(map(chooser.words, dict.fromkeys(taken))) or "the same way"
    who = "this style of play" if _has_a_style(chooser) else "best play"
    keeps_on = f"This game could end, but {who} can go on taking {options} for ever"
    if _has_a_style(chooser):
        return f"{keeps_on}."
    if not (aim := chooser.play.aim):
        return f"{keeps_on}: waiting is free, and ending the game is no better. Limit the turns."
    return (
        f"{keeps_on}: waiting is free, since it does no harm to {aim.name}. "
        'Give it a cost, limit the turns, or aim at { minimize = "turns" }.'
    )
