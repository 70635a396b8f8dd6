"""Asking a player what it would take at the choices of a listed game."""

from autotune.core.arrays import Ints
from autotune.core.callbacks import Callback, call_at
from autotune.core.jit import hot
from autotune.process.kernels.process import Process
from autotune.process.kernels.rules import Logged, visit
from autotune.rules.kernels import draws
from autotune.rules.kernels.codes import Machine


@hot
def ask_at(
    machine: Machine, process: Process[Logged], player: Callback, nodes: Ints, options: Ints
) -> None:
    """Into `options`, by each of `nodes`. The player must be seated at this machine."""
    for number in range(len(nodes)):
        visit(machine, process, nodes[number])
        machine.state[0].logged = 0
        draws.open_draw(machine)
        options[number] = call_at(player.code, player.data, 0, (0, 0))[0]
