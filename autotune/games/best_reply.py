"""Best play beside strong play. It is the best reply to that, as to any other style."""

import numpy as np

from autotune.core.arrays import rows_from
from autotune.core.clock import checkpoint
from autotune.core.cores import usable_cores
from autotune.core.errors import TooLargeForBestPlay
from autotune.learner.strong import Strong
from autotune.process.kernels.asking import ask_at
from autotune.process.kernels.process import CHOICE
from autotune.process.positions import TooLarge, positions_of
from autotune.process.rules_legend import RulesLegend
from autotune.solver.best_play import no_best_play
from autotune.solver.policy import Unbounded, Unsettled
from autotune.solver.rules_play import fix_choices

_CHOICES_AT_A_GO = 5_000  # between two looks at the clock


def fill_in(positions: RulesLegend, strong: Strong) -> None:
    """Each choice at its seats gets the option that it takes. The positions are its Program's."""
    process = positions.process
    is_its_own = np.isin(process.nodes["seat"], list(strong.seats))
    nodes = np.flatnonzero((process.nodes["kind"] == CHOICE) & is_its_own)
    options = np.zeros_like(nodes)
    strong.prepare(usable_cores())
    player = strong.at(positions.machine)
    for first in range(0, len(nodes), _CHOICES_AT_A_GO):
        checkpoint()
        part = slice(first, first + _CHOICES_AT_A_GO)
        ask_at(positions.machine, process, player, nodes[part], options[part])
    _, steps = rows_from(process.first, nodes)
    process.chance[steps] = 0
    process.chance[process.first[nodes] + options] = 1


def with_best_reply(strong: Strong) -> RulesLegend:
    """All the positions, with the share of each option at every seat."""
    file = strong.program.sites[-1].source.file
    try:
        positions = positions_of(strong.program)
    except TooLarge as large:
        problem = f"the game is too large for best play: {large.why}"
        fix = 'In [play], give that seat "strong" too, or a style of your own.'
        raise TooLargeForBestPlay(file, "play.style", problem, fix) from None
    fill_in(positions, strong)
    try:
        fix_choices(positions, strong.play)
    except (Unbounded, Unsettled) as why:
        raise no_best_play(why, file, strong.play) from None
    return positions
