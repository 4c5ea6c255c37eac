"""Letting kernels call a plain function.

Numba's `overload` does this too, but compiles the function again for each kind of caller, and for
each width of integer that it is given.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba.core import types
from numba.core.types.functions import Function
from numba.core.types.misc import unliteral
from numba.core.typing.templates import AbstractTemplate, infer_global

from solitaire_env.compiler.pipeline import PartCompiler

OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "fastmath": False,  # Floats round as written, so ties break alike on every processor.
    "forceinline": False,
}
PART_OPTIONS = OPTIONS | {"pipeline_class": PartCompiler}

_own_options: dict[Callable[..., Any], dict[str, Any]] = {}


def add_part(function: Callable[..., Any], **options: Any) -> None:
    """Have kernels that call `function` compile it, with these options besides the usual."""
    if function not in _own_options:
        _own_options[function] = options
        add_choice(function, lambda *_: function)


def add_choice(function: Callable[..., Any], choose: Callable[..., Callable[..., Any]]) -> None:
    """Have kernels that call `function` compile what `choose` picks for the arguments' types."""
    entry_points = {}

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: tuple[Any, ...], _keywords: Any) -> Any:
            widened = tuple(map(_widened, arguments))
            dispatcher = _dispatcher(choose(*widened))
            entry_points[widened] = dispatcher.compile(widened)
            return dispatcher.overloads[widened].signature

        def get_impl_key(self, signature: Any) -> Any:
            return entry_points[signature.args]

    infer_global(function, Function(Template))


@cache
def _dispatcher(function: Callable[..., Any]) -> Any:
    options = PART_OPTIONS | _own_options.get(function, {})
    return numba.njit(no_cpython_wrapper=True, **options)(function)


def _widened(kind: Any) -> Any:
    kind = unliteral(kind)
    return types.int64 if kind in types.signed_domain else kind
