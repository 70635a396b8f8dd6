"""Running the kernels as plain Python, so that a debugger can step through them.

A kernel is written for compiled code, and Python differs from that in three ways. Each is made up
for here. A row of a table has no attributes. Numpy's small numbers stay small in a sum, where
compiled ones widen to 64 bits. And Python raises errors where compiled numbers wrap around or
become infinite.
"""

import math
import threading
from collections.abc import Callable
from copy import copy
from dataclasses import fields, is_dataclass
from functools import wraps
from types import SimpleNamespace
from typing import Any

import numpy as np

from autotune.core.compiling.options import KernelOptions


def _wrapped(number: Any, kind: np.dtype[Any]) -> Any:
    """A whole number that is stored keeps only the bits that there is room for."""
    if kind.kind in "iu" and isinstance(number, int | np.integer):
        return np.uint64(int(number) % 2**64).astype(kind)
    return number


class _Array(np.ndarray[Any, Any]):
    def __getitem__(self, index: Any) -> Any:
        return for_kernel(super().__getitem__(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, _wrapped(_for_python(value), self.dtype))


class _Row:
    def __init__(self, record: np.void) -> None:
        vars(self)["_record"] = record

    def __getattr__(self, column: str) -> Any:
        if column not in self._record.dtype.names:
            raise AttributeError(column)
        return for_kernel(self._record[column])

    def __setattr__(self, column: str, value: Any) -> None:
        self._record[column] = _wrapped(value, self._record.dtype[column])

    def __repr__(self) -> str:
        columns = (f"{name}={self._record[name]}" for name in self._record.dtype.names)
        return f"Row({', '.join(columns)})"


def _each(change: Callable[[Any], Any], values: tuple[Any, ...]) -> tuple[Any, ...]:
    return getattr(values, "_make", tuple)(map(change, values))


def for_kernel(value: Any) -> Any:
    """The same value, in the same memory, behaving as it does in compiled code."""
    if isinstance(value, np.uint64 | np.float64 | _Array):
        return value
    if isinstance(value, np.void):
        return _Row(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return value.view(_Array)
    if isinstance(value, tuple):
        return _each(for_kernel, value)
    if is_dataclass(value):  # a bundle
        twin = copy(value)
        vars(twin).update({one.name: for_kernel(getattr(value, one.name)) for one in fields(value)})
        return twin
    return value


def _for_python(value: Any) -> Any:
    if isinstance(value, _Row):
        return value._record
    if isinstance(value, _Array):
        return value.view(np.ndarray)
    return _each(_for_python, value) if isinstance(value, tuple) else value


def _result(value: Any) -> Any:
    if isinstance(value, tuple):
        return _each(_result, value)
    return value.item() if isinstance(value, np.number | np.bool_) else _for_python(value)


def _never_raising(exact: Callable[..., float], lenient: Callable[..., Any]) -> Callable[..., Any]:
    def call(*numbers: float) -> Any:
        try:
            return np.float64(exact(*numbers))
        except (ValueError, OverflowError):
            return lenient(*map(float, numbers))

    return call


_LENIENT = {"exp": np.exp, "log": np.log, "log2": np.log2, "pow": np.power, "sqrt": np.sqrt}
_MATH = SimpleNamespace(
    **vars(math)
    | {name: _never_raising(getattr(math, name), own) for name, own in _LENIENT.items()}
)
# What takes the place of a name that a file of kernels has imported.
_STAND_INS: list[tuple[object, object]] = [
    (math, _MATH),
    (np.uint64, lambda number: np.uint64(int(number) % 2**64)),
    (np.uint32, lambda number: int(number) % 2**32),
    (np.int64, lambda number: (int(number) + 2**63) % 2**64 - 2**63),
]
_this_thread = threading.local()


def prepare(function: Callable[..., Any], options: KernelOptions) -> Any:
    names = function.__globals__
    for real, stand_in in _STAND_INS:
        names.update({name: stand_in for name, value in names.items() if value is real})
    if not options.called_by_python:
        return function

    @wraps(function)
    def enter(*arguments: Any) -> Any:
        if getattr(_this_thread, "is_inside", False):
            return function(*arguments)
        _this_thread.is_inside = True
        try:
            with np.errstate(all="ignore"):
                return _result(function(*map(for_kernel, arguments)))
        finally:
            _this_thread.is_inside = False

    vars(enter)["py_func"] = function
    return enter


def prefetch(array: object, index: int) -> None:
    """It is only a hint."""
