"""The style "alone", for a table that is played in a compiled loop."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from autotune.core.callbacks import Callback, callback
from autotune.core.random import new_seed
from autotune.engine.copying import Copier, choices_in
from autotune.engine.kernels.alone import LoneChooser, choose_alone
from autotune.process.positions import at_the_start
from autotune.process.rules_legend import RulesLegend
from autotune.rules.kernels.codes import Machine
from autotune.rules.program import Program


@dataclass(frozen=True, eq=False)
class LonePlay:
    """It takes the place of strong play in a `Playable`."""

    program: Program  # of the table
    policy: RulesLegend  # of one pawn
    seats: Collection[int]  # from 0

    def prepare(self, jobs: int) -> None:
        """There is nothing to learn."""

    def at(self, machine: Machine) -> Callback:
        copier = Copier(self.program, self.policy.program)
        choices = choices_in(self.program)
        pairings = list(map(copier.pairing, choices))
        stops = np.zeros(len(self.program.code), np.int64)
        stops[choices] = [pairing.stop for pairing in pairings]
        cells = np.zeros_like(stops)
        cells[choices] = [len(pairing.sources) for pairing in pairings]
        chooser = LoneChooser(
            table=machine,
            lone=at_the_start(self.policy.program),
            policy=self.policy.process,
            labels=copier.labels,
            stops=stops,
            first=np.append(0, np.cumsum(cells)),
            sources=np.concatenate([pairing.sources for pairing in pairings]),
            targets=np.concatenate([pairing.targets for pairing in pairings]),
            seed=new_seed(1),
        )
        return callback(choose_alone, chooser)
