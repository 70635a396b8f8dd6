"""Bundles of arrays and whole numbers, which compiled code is handed as one pointer.

Numba passes a tuple word by word, and the search's tables come to some 600 words. That would double
the time to compile it, and cost more in each call than the call's own work.
"""

import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, fields
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, cast
from weakref import WeakValueDictionary

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, extending, types
from numba.core.types import containers
from numba.core.typing.templates import AttributeTemplate

from autotune.core.arrays import Ints
from autotune.core.compiling.options import MODE, Mode
from autotune.core.compiling.python import for_kernel
from autotune.core.sources import file_of_module

Compiler = Any  # one of numba's own objects, which have no types to check against
_WORD = ir.IntType(64)
_Kind = tuple[np.dtype[np.generic], int] | types.Type  # an array's is its dtype and dimensions


@dataclass(frozen=True, eq=False)
class Bundle:
    """A frozen dataclass of contiguous arrays, whole numbers and other bundles."""

    @cached_property
    def _words(self) -> Ints:
        """A number, or a bundle's address; or an array's address and then its shape."""
        words: list[int] = []
        for name in _names_in(cast(type, type(self))):
            value = getattr(self, name)
            if isinstance(value, np.ndarray):
                assert value.flags.c_contiguous, name
                words += (value.ctypes.data, *value.shape)
            else:
                words.append(value._address if isinstance(value, Bundle) else value)
        return np.array(words, np.int64)

    @cached_property
    def _address(self) -> int:
        return self._words.ctypes.data

    @cached_property
    def _numba_type_(self) -> "_BundleType":
        values = (getattr(self, name) for name in _names_in(cast(type, type(self))))
        kinds = (
            (v.dtype, v.ndim)
            if isinstance(v, np.ndarray)
            else getattr(v, "_numba_type_", types.int64)
            for v in values
        )
        return _type_of(cast(type, type(self)), *kinds)


@cache
def _names_in(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]


class _BundleType(types.Type):
    def __init__(self, kind: type[Bundle], members: Iterable[tuple[str, types.Type]]) -> None:
        self.class_name = _class_name(kind)
        self.members = tuple(members)
        # Compiled code is found by its types' names, so other members must make another name.
        super().__init__(f"{self.class_name}.{zlib.crc32(repr(self.members).encode()):08x}")


def _class_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__name__}"


@cache
def _type_of(kind: type, *kinds: _Kind) -> _BundleType:
    members = [
        types.Array(numba.from_dtype(one[0]), one[1], "C") if isinstance(one, tuple) else one
        for one in kinds
    ]
    return _BundleType(kind, zip(_names_in(kind), members, strict=True))


@extending.register_model(_BundleType)
class _Model(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Compiler, kind: _BundleType) -> None:
        super().__init__(manager, kind, _WORD.as_pointer())


@extending.infer_getattr
class _Members(AttributeTemplate):  # type: ignore[misc]
    key = _BundleType

    def generic_resolve(self, kind: _BundleType, name: str) -> types.Type | None:
        return dict(kind.members).get(name)


def _unbox(kind: _BundleType, bundle: Compiler, c: Compiler) -> Compiler:
    address = c.pyapi.object_getattr_string(bundle, "_address")
    pointer = c.builder.bitcast(c.pyapi.long_as_voidptr(address), _WORD.as_pointer())
    c.pyapi.decref(address)
    return extending.NativeValue(pointer)


def _member(
    context: Compiler, builder: Compiler, kind: _BundleType, words: Compiler, name: str
) -> Compiler:
    before = kind.members[: list(dict(kind.members)).index(name)]
    first = sum(1 + getattr(other, "ndim", 0) for _, other in before)
    member = dict(kind.members)[name]

    def word(index: int) -> Compiler:
        value = builder.load(builder.gep(words, [_WORD(first + index)]))
        # It never changes, so a loop needn't read it again after each store.
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value

    if isinstance(member, _BundleType):
        return builder.inttoptr(word(0), _WORD.as_pointer())
    if not isinstance(member, types.Array):
        return word(0)
    array = context.make_array(member)(context, builder)
    item = context.get_data_type(member.dtype)
    shape = [word(1 + axis) for axis in range(member.ndim)]
    size = context.get_abi_sizeof(item)
    strides = [_WORD(size)]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.inttoptr(word(0), item.as_pointer())
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
    )
    return cast(Compiler, array._getvalue())


extending.unbox(_BundleType)(_unbox)
extending.lower_getattr_generic(_BundleType)(_member)


Kernels = Mapping[type, Callable[..., Any]]
_CHOICES: list[tuple[Path | None, Kernels]] = []  # each `by_bundle`, and the file that has it


def by_bundle(kernels: Kernels) -> Callable[..., Any]:
    """A call that compiles to the kernel for the class of its first argument, and to no other.

    A higher layer may add to the mapping, before it first passes a bundle of that class.
    """
    _CHOICES.append((file_of_module(sys._getframe(1).f_globals["__name__"]), kernels))

    def in_python(bundle: Bundle, *rest: object) -> object:
        return kernels[type(bundle)](bundle, *rest)

    if MODE == Mode.TUNED:
        return _direct_call(kernels)
    if MODE == Mode.STOCK:
        # Never with inline="always": numba would then drop writes to a bundle's arrays as dead.
        extending.overload(in_python, strict=False)(partial(_forwarded_call, kernels))
    return in_python


def _kernel_for(kernels: Kernels, bundle: _BundleType) -> Callable[..., Any]:
    for kind, kernel in kernels.items():
        if _class_name(kind) == bundle.class_name:
            return kernel
    raise TypeError(f"by_bundle has no kernel for {bundle.class_name}")


def _forwarded_call(kernels: Kernels, bundle: _BundleType, *rest: Compiler) -> Compiler:
    kernel = _kernel_for(kernels, bundle)
    return lambda bundle, *rest: kernel(bundle, *rest)


def _direct_call(kernels: Kernels) -> Callable[..., Any]:
    """Around an overload, numba would optimize the whole kernel once more."""

    def call(typing: Compiler, bundle: _BundleType, *rest: Compiler) -> Compiler:
        kernel = typing.resolve_value_type(_kernel_for(kernels, bundle))
        signature = kernel.get_call_type(typing, (bundle, *rest), {})

        def build(context: Compiler, builder: Compiler, _: Compiler, given: Compiler) -> Compiler:
            arguments = (given[0], *cgutils.unpack_tuple(builder, given[1], len(rest)))
            return context.get_function(kernel, signature)(builder, arguments)

        others = containers.StarArgTuple.from_types(signature.args[1:])
        return signature.return_type(bundle, others), build

    return cast(Callable[..., Any], extending.intrinsic(call))


def _bundles_in(kinds: Iterable[types.Type]) -> Iterator[_BundleType]:
    for kind in kinds:
        if isinstance(kind, _BundleType):
            yield kind
            yield from _bundles_in(member for _, member in kind.members)
        elif isinstance(kind, containers.BaseTuple):
            yield from _bundles_in(kind)


def brought_in(signature: Iterable[types.Type], files: Set[Path]) -> tuple[set[str], list[str]]:
    """For the cache: the modules and kernels that a call's bundles add to some files' own."""
    classes = {bundle.class_name for bundle in _bundles_in(signature)}
    kernels = sorted(
        f"{_class_name(kind)}:{kernel.__module__}:{kernel.__name__}"
        for file, mapping in _CHOICES
        if file is None or file in files
        for kind, kernel in mapping.items()
        if _class_name(kind) in classes
    )
    modules = {name.rpartition(".")[0] for name in classes}
    return modules | {kernel.split(":")[1] for kernel in kernels}, kernels


def _like(context: Compiler, bundle: _BundleType, address: Compiler) -> Compiler:
    def build(context: Compiler, builder: Compiler, _: Compiler, given: Compiler) -> Compiler:
        return builder.inttoptr(given[1], _WORD.as_pointer())

    return bundle(bundle, address), build


_BY_ADDRESS: WeakValueDictionary[int, Bundle] = WeakValueDictionary()


def _like_in_python(bundle: Bundle, address: int) -> Any:
    return for_kernel(_BY_ADDRESS[address])


# In a kernel: the bundle at an address, which is of the same kind as the one given.
like: Callable[[Any, int], Any] = (
    _like_in_python if MODE == Mode.PYTHON else cast(Any, extending.intrinsic(_like))
)


def addresses(bundles: Sequence[object]) -> Ints:
    """For `like`. The caller keeps the bundles alive."""
    own = cast(Sequence[Bundle], bundles)
    assert len({bundle._numba_type_ for bundle in own}) == 1
    if MODE == Mode.PYTHON:
        _BY_ADDRESS.update({bundle._address: bundle for bundle in own})
    return np.array([bundle._address for bundle in own], np.int64)
