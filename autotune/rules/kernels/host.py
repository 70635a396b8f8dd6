"""The HOST instruction hands over to rules that are written as kernels, such as a board's."""

from collections.abc import Callable
from typing import Any, cast

from autotune.core.bundles import by_bundle
from autotune.core.jit import inline
from autotune.rules.kernels.codes import UNSET, Machine
from autotune.rules.kernels.numbers import Value

Host = Callable[[Any, int, Value], Value]  # of a machine, a request and a value


@inline
def _no_host(machine: Machine, request: int, given: Value) -> Value:
    return 0, UNSET


# By the class of machine. A module that makes another class adds its kernel.
HOSTS: dict[type, Host] = {Machine: _no_host}
call_host = cast(Host, by_bundle(cast(Any, HOSTS)))
