"""How this project compiles: `jit` for kernels that Python calls, `kernel` for their parts.

Kernels never allocate. That frees them from Numba's reference counting, which would otherwise
dominate small calls. Callers pass the outputs in, and `local_array` gives room on the stack.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic, overload, register_jitable
from numpy.typing import NDArray

from solitaire_env.jit_cache import KernelCache
from solitaire_env.jit_pipeline import KernelCompiler, PartCompiler
from solitaire_env.jit_sources import IMPLEMENTATIONS, has_source, note_source

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    # Lets sums of floats be vectorised, while infinities keep their meaning.
    "fastmath": {"reassoc", "nsz", "contract"},
}


_PART_OPTIONS = _OPTIONS | {"pipeline_class": PartCompiler}


def jit(function: Function) -> Function:
    """Compile a kernel that Python calls. It is cached on disk and releases the GIL."""
    note_source(function)
    compiled = numba.njit(nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)(function)
    if has_source(function.__module__):
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def unchecked(function: Function, *example: Any) -> Function:
    """A `jit` kernel's code for arguments exactly like `example`, which callers must stick to.

    Finding the types of a call's arguments takes Numba longer than it takes to step a game.
    """
    return cast(Function, cast(Any, function).compile(tuple(map(numba.typeof, example))))


def kernel(function: Function) -> Function:
    """Mark a function that kernels call. Called from Python, it runs as plain Python."""
    note_source(function)
    return cast(Function, register_jitable(**_PART_OPTIONS)(function))


def inline(function: Function) -> Function:
    """Mark a `kernel` that is small and hot enough to be copied into its callers."""
    note_source(function)
    return cast(Function, register_jitable(forceinline=True, **_PART_OPTIONS)(function))


def operation(declaration: Function) -> Function:
    """Declare a kernel that each game implements, chosen by the type of its first argument.

    This is `functools.singledispatch` on named tuples, at compile time and for kernels only.
    Unlike a kernel passed as an argument, it leaves its callers cacheable.
    """
    implementations = IMPLEMENTATIONS[declaration] = {}

    def choose(*argument_types: Any) -> Callable[..., Any]:
        return implementations[argument_types[0].instance_class]

    overload(declaration, jit_options=_PART_OPTIONS, strict=False)(choose)
    return declaration


def implements(declaration: Callable[..., Any], owner: type) -> Callable[[Function], Function]:
    """Mark a `kernel` as what an `operation` does when its first argument is an `owner`."""

    def register(function: Function) -> Function:
        IMPLEMENTATIONS[declaration][owner] = function
        return kernel(function)

    return register


def _local_array(_typing: Any, size: Any, dtype: Any) -> Any:
    """An uninitialised array of constant size that lives until the calling kernel returns."""
    if not isinstance(size, types.IntegerLiteral):
        return None
    array_type = types.Array(dtype.dtype, 1, "C")

    def generate(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        element = context.get_data_type(dtype.dtype)
        width = context.get_constant(types.intp, context.get_abi_sizeof(element))
        array = context.make_array(array_type)(context, builder)
        context.populate_array(
            array,
            data=cgutils.alloca_once(builder, element, size=size.literal_value),
            shape=[context.get_constant(types.intp, size.literal_value)],
            strides=[width],
            itemsize=width,
            meminfo=None,
        )
        return array._getvalue()

    return array_type(size, dtype), generate


def _count_bits(_typing: Any, _bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, arguments: builder.ctpop(*arguments)


def _lowest_bit(_typing: Any, _bits: Any) -> Any:
    """The index of the lowest set bit."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(*arguments, cgutils.false_bit)

    return types.int64(types.int64), generate


def _fetch_add(_typing: Any, counters: Any, _index: Any, _amount: Any) -> Any:
    """Add to an int64 counter that threads share, and return what it held before."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array = context.make_array(counters)(context, builder, arguments[0])
        address = builder.gep(array.data, [arguments[1]])
        return builder.atomic_rmw("add", address, arguments[2], "seq_cst")

    return types.int64(counters, types.int64, types.int64), generate


fetch_add: Callable[[Array, int, int], int] = intrinsic(_fetch_add)
local_array: Callable[[int, type], Array] = intrinsic(prefer_literal=True)(_local_array)
wide = cast(Callable[[Any], int], np.int64)
"""Widen an array's element, so that a kernel is not compiled again for each integer type."""
count_bits: Callable[[int], int] = intrinsic(_count_bits)
lowest_bit: Callable[[int], int] = intrinsic(_lowest_bit)


@inline
def copy_into(target: Array, source: Array) -> None:
    """`target[:len(source)] = source`, which Numba compiles only for kernels that allocate."""
    for index in range(len(source)):
        target[index] = source[index]


@inline
def fill(target: Array, value: float) -> None:
    for index in range(len(target)):
        target[index] = value


@inline
def any_set(values: Array) -> bool:
    """Whether any of some integers is not zero."""
    found = 0
    for value in values:
        found |= value
    return found != 0
