"""The two halves of a stop, for Python."""

from autotune.core.jit import hot
from autotune.rules.kernels import draws
from autotune.rules.kernels.codes import Machine


@hot
def opened(machine: Machine) -> bool:
    """Set `draw` to that of the stop where the machine is. False on a fault."""
    state = machine.state[0]
    state.fault = draws.open_draw(machine)
    return state.fault == draws.NO_FAULT


@hot
def taken(machine: Machine) -> bool:
    """Go on from the open stop, with the outcome in `picks`. False on a fault."""
    return draws.take(machine, machine.state[0].at)


@hot
def styled_side(machine: Machine) -> int:
    """The option that the mover's style gives at the open choice."""
    return draws.styled_side(machine, machine.state[0].at)
