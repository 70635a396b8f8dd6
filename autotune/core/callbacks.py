"""A kernel that other kernels call by its address, with a bundle of its own.

So a lower layer can call a higher one's kernel, and neither is compiled again for the other's sake.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import numba
from numba.core import cgutils, extending

from autotune.core.bundles import Bundle, Compiler

Pair = tuple[int, int]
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


def callback(kernel: Callable[[Any, int, Pair], Pair], bundle: Bundle) -> Callback:
    """`kernel` must be one that Python can call."""
    kinds = (numba.typeof(bundle), numba.int64, _PAIR)
    dispatcher = cast(Compiler, kernel)
    dispatcher.compile(kinds)
    compiled = dispatcher.overloads[kinds]
    assert compiled.signature.return_type == _PAIR
    code = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
    made = Callback(code, bundle._address)
    vars(made)["_bundle"] = bundle  # which also keeps it alive
    return made


def _call_at(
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


# In a kernel: `call_at(callback.code, callback.data, number, pair)`.
call_at = cast(Callable[[int, int, int, Pair], Pair], extending.intrinsic(_call_at))
