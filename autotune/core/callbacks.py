"""A kernel that other kernels call by its address, with a bundle of its own.

So a lower layer can call a higher one's kernel, and neither is compiled again for the other's sake.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, extending

from autotune.core.bundles import Bundle, Compiler, addresses, like
from autotune.core.compiling.options import MODE, Mode

Pair = tuple[int, int]
Kernel = Callable[[Any, int, Pair], Pair]
_WORD = ir.IntType(64)
_WORDS = _WORD.as_pointer()
_PAIR = numba.types.UniTuple(numba.int64, 2)
_BUNDLE = numba.types.CPointer(numba.int64)  # as compiled code is handed any bundle


@dataclass(frozen=True, eq=False)
class Callback(Bundle):
    code: int = 0  # this and the next are addresses
    data: int = 0

    @property
    def bundle(self) -> Any:
        """The one that its kernel is handed."""
        return vars(self)["_bundle"]


def callback(kernel: Kernel, bundle: Bundle) -> Callback:
    """`kernel` must be one that Python can call."""
    [data] = addresses([bundle]).tolist()
    made = Callback(_address_of(kernel, numba.typeof(bundle)), data)
    vars(made)["_bundle"] = bundle  # which also keeps it alive
    return made


def _tuned_address(kernel: Compiler, kind: Compiler) -> int:
    kinds = (kind, numba.int64, _PAIR)
    kernel.compile(kinds)
    compiled = kernel.overloads[kinds]
    assert compiled.signature.return_type == _PAIR
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _tuned_call(
    typing: Compiler, code: Compiler, data: Compiler, number: Compiler, pair: Compiler
) -> Compiler:
    def build(context: Compiler, builder: Compiler, _: Compiler, given: Compiler) -> Compiler:
        kinds = (_BUNDLE, numba.int64, _PAIR)
        function_type = context.call_conv.get_function_type(_PAIR, kinds)
        function = builder.inttoptr(given[0], function_type.as_pointer())
        bundle = builder.inttoptr(given[1], context.get_value_type(_BUNDLE))
        status, result = context.call_conv.call_function(
            builder, function, _PAIR, kinds, (bundle, *given[2:])
        )
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return result

    return _PAIR(numba.int64, numba.int64, numba.int64, _PAIR), build


@cache
def _c_function(kernel: Kernel, kind: Compiler) -> Compiler:
    """Numba documents only how C calls a function. C has no pairs, so one is passed in memory."""

    def cast_address(typing: Compiler, address: Compiler) -> Compiler:
        return kind(address), lambda _, builder, __, given: builder.inttoptr(given[0], _WORDS)

    bundle_at: Compiler = extending.intrinsic(cast_address)

    def enter(data: int, number: int, pair: list[int]) -> None:
        pair[0], pair[1] = kernel(bundle_at(data), number, (pair[0], pair[1]))

    return numba.cfunc("void(int64, int64, CPointer(int64))")(enter)


def _stock_address(kernel: Kernel, kind: Compiler) -> int:
    return int(_c_function(kernel, kind).address)


def _stock_call(
    typing: Compiler, code: Compiler, data: Compiler, number: Compiler, pair: Compiler
) -> Compiler:
    def build(context: Compiler, builder: Compiler, _: Compiler, given: Compiler) -> Compiler:
        function_type = ir.FunctionType(ir.VoidType(), [_WORD, _WORD, _WORDS])
        function = builder.inttoptr(given[0], function_type.as_pointer())
        room = cgutils.alloca_once_value(builder, given[3])
        builder.call(function, [given[1], given[2], builder.bitcast(room, _WORDS)])
        return builder.load(room)

    return _PAIR(numba.int64, numba.int64, numba.int64, _PAIR), build


_BY_ADDRESS: dict[int, Kernel] = {}


def _python_address(kernel: Kernel, kind: Compiler) -> int:
    _BY_ADDRESS[id(kernel)] = kernel
    return id(kernel)


def _python_call(code: int, data: int, number: int, pair: Pair) -> Pair:
    return _BY_ADDRESS[code](like(None, data), number, pair)


_WAYS: dict[Mode, tuple[Compiler, Compiler]] = {
    Mode.TUNED: (_tuned_address, extending.intrinsic(_tuned_call)),
    Mode.STOCK: (_stock_address, extending.intrinsic(_stock_call)),
    Mode.PYTHON: (_python_address, _python_call),
}
# In a kernel: `call_at(callback.code, callback.data, number, pair)`.
call_at: Callable[[int, int, int, Pair], Pair]
_address_of, call_at = _WAYS[MODE]
