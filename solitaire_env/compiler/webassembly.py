"""Kernels as a WebAssembly module. They never allocate, so the module needs no runtime.

A `Call` binds a kernel to its arguments. Their numbers become constants of the code, and each of
their arrays becomes a zeroed stretch of the module's memory, which takes no room in the file.
The module imports what it needs of JavaScript's `Math`, as `env`.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core import types
from numba.core.caching import NullCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaTypeError
from numba.core.typed_passes import NoPythonSupportedFeatureValidation, NopythonTypeInference
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, lower_getattr_generic, models, register_model

from solitaire_env.compiler import Array, inline, kernel
from solitaire_env.compiler.cache import KernelCache
from solitaire_env.compiler.parts import PART_OPTIONS
from solitaire_env.compiler.pipeline import KernelCompiler, PartCompiler
from solitaire_env.compiler.sources import IMPLEMENTATIONS

_TRIPLE = "wasm32-unknown-unknown"
_FEATURES = "+simd128,+bulk-memory,+sign-ext,+nontrapping-fptoint"
_MATH = ("exp", "log", "pow", "tanh")
_STACK_BYTES = 2**20
_ALIGNMENT = 64
_INT32 = ir.IntType(32)


class Call(NamedTuple):
    """An argument that is `int` or `float`, the type itself, is left for JavaScript to pass."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Static:
    """A named tuple that is not passed from kernel to kernel: each field is a constant instead.

    Numba passes seven numbers for each array, and WebAssembly allows a function a thousand.
    """

    value: Any


class _Stretch(NamedTuple):
    """The memory of one array."""

    symbol: str
    size: int


class _Export(NamedTuple):
    name: str
    function: Callable[..., Any]
    signature: tuple[Any, ...]
    values: list[Any]


def compile_module(calls: Mapping[str, Call], arrays: Mapping[str, Array]) -> bytes:
    """A module that exports `memory`, each call, and the address of each of `arrays`."""
    memory = _Memory()
    for name, array in arrays.items():
        memory.stretch_of(array, name)
    exports = [
        _Export(name, function, tuple(map(memory.type_of, arguments)), memory.values_of(arguments))
        for name, (function, arguments) in {**calls, "fma": Call(fma, (float,) * 3)}.items()
    ]
    modules = {each.__module__ for by_type in IMPLEMENTATIONS.values() for each in by_type.values()}
    with tempfile.TemporaryDirectory() as folder:
        code, module, imports = (
            Path(folder, name) for name in ("code.o", "module.wasm", "imports")
        )
        # This process's kernels, and those on disk, are optimised for 64-bit addresses.
        work = f"import {__name__} as module; module._work()"
        job = pickle.dumps((exports, memory.stretches, list(arrays), code))
        settings = {"NUMBA_BOUNDSCHECK": "0", "PYTHONPATH": os.pathsep.join(sys.path)}
        _run(["-c", work], pickle.dumps((sorted(modules), job)), settings)
        imports.write_text("\n".join(_MATH))
        link = ["--no-entry", "--strip-all", "--stack-first", "-z", f"stack-size={_STACK_BYTES}"]
        link += [f"--export={name}" for name in (*calls, *arrays)]
        link += [f"--allow-undefined-file={imports}", "-o", str(module), str(code)]
        _run(["-m", "ziglang", "wasm-ld", *link], b"", {})
        return module.read_bytes()


def _run(arguments: list[str], given: bytes, settings: dict[str, str]) -> None:
    command = [sys.executable, *arguments]
    subprocess.run(command, input=given, env=os.environ | settings, check=True)


class _Memory:
    """An array that several arguments share has one stretch."""

    def __init__(self) -> None:
        self._placed: list[tuple[Array, _Stretch]] = []

    @property
    def stretches(self) -> list[_Stretch]:
        return [stretch for _, stretch in self._placed]

    def stretch_of(self, array: Array, symbol: str | None = None) -> _Stretch:
        if not array.flags.c_contiguous:
            raise ValueError("an array of a WebAssembly module must be contiguous")
        for other, stretch in self._placed:
            if np.may_share_memory(array, other):
                if symbol or (array.ctypes.data, array.nbytes) != (other.ctypes.data, other.nbytes):
                    raise ValueError(f"another array overlaps {stretch.symbol}")
                return stretch
        stretch = _Stretch(symbol or f"scratch.{len(self._placed)}", array.nbytes)
        self._placed.append((array, stretch))
        return stretch

    def type_of(self, argument: Any) -> Any:
        if not isinstance(argument, Static):
            return numba.typeof(argument() if isinstance(argument, type) else argument)
        fields = {
            name: (self.type_of(value), self.values_of(value))
            for name, value in argument.value._asdict().items()
        }
        return _StaticType(f"Static{id(argument.value)}", fields)

    def values_of(self, argument: Any) -> list[Any]:
        """An argument, flattened as Numba passes it."""
        if isinstance(argument, tuple):
            return [value for member in argument for value in self.values_of(member)]
        if isinstance(argument, np.ndarray):
            owners = None, None  # Numba's reference count, and the Python object.
            sizes, stretch = (argument.size, argument.itemsize), self.stretch_of(argument)
            return [*owners, *sizes, stretch, *argument.shape, *argument.strides]
        if isinstance(argument, np.generic):
            return [argument.item()]
        return [None if isinstance(argument, Static) else argument]


class _StaticType(types.Dummy):
    def __init__(self, name: str, fields: dict[str, tuple[Any, list[Any]]]) -> None:
        super().__init__(name)
        self.fields = fields


class _StaticFields(AttributeTemplate):  # type: ignore[misc]
    key = _StaticType

    def generic_resolve(self, static: _StaticType, field: str) -> Any:
        return static.fields[field][0]


def _static_field(context: Any, builder: Any, static: _StaticType, _: Any, field: str) -> Any:
    kind, values = static.fields[field]
    packer = context.get_arg_packer([kind])
    pairs = zip(values, packer.argument_types, strict=True)
    return packer.from_arguments(builder, [_constant(builder.module, *pair) for pair in pairs])[0]


register_model(_StaticType)(models.OpaqueModel)
infer_getattr(_StaticFields)
lower_getattr_generic(_StaticType)(_static_field)


def _constant(module: ir.Module, value: Any, kind: Any) -> Any:
    if isinstance(value, _Stretch):
        return _global_of(module, value).bitcast(kind)
    return kind(int(value) if isinstance(value, bool) else value)


def _work() -> None:
    """Compile the job on standard input to an object file, in a process that runs no kernel."""
    # Parts are left as they were written, and now so are whole kernels.
    KernelCompiler.library_class = PartCompiler.library_class  # type: ignore[assignment]
    for method in "load_overload", "save_overload":
        setattr(KernelCache, method, getattr(NullCache, method))
    _let_drivers_compile()
    modules, job = pickle.load(sys.stdin.buffer)
    for name in modules:
        import_module(name)
    exports, stretches, arrays, path = pickle.loads(job)
    path.write_bytes(_object_code(exports, stretches, arrays))


def _let_drivers_compile() -> None:
    """Lift two of Numba's refusals that drivers meet, since Python runs them uncompiled.

    It takes any field named `view` for NumPy's method. And it lets no slice be returned, for want
    of reference counts, although here no array is ever freed.
    """
    NoPythonSupportedFeatureValidation.run_pass = lambda self, state: False
    infer = NopythonTypeInference.run_pass

    def run_pass(self: Any, state: Any) -> bool:
        try:
            return bool(infer(self, state))
        except NumbaTypeError:
            if isinstance(state.return_type, types.Array) and state.typemap:  # It is fully typed.
                return True
            raise

    NopythonTypeInference.run_pass = run_pass


def _object_code(exports: list[_Export], stretches: list[_Stretch], arrays: list[str]) -> bytes:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    target = binding.Target.from_triple(_TRIPLE)
    machine = target.create_target_machine(features=_FEATURES, opt=3, codemodel="default")
    outside, parts = ir.Module(), []
    for stretch in stretches:
        variable = _global_of(outside, stretch)
        variable.initializer, variable.align = variable.value_type(None), _ALIGNMENT
    for export in exports:
        compiled = numba.njit(no_cpython_wrapper=True, **PART_OPTIONS)(export.function)
        compiled.compile(export.signature)
        (result,) = compiled.overloads.values()
        _define_export(outside, export, result)
        with global_compiler_lock:
            result.library.finalize()  # Links in all that it calls.
        parts.append(result.library.get_llvm_str())
    module, *others = map(binding.parse_assembly, (str(outside), *parts))
    for each in module, *others:
        each.triple, each.data_layout = _TRIPLE, str(machine.target_data)
    for other in others:
        module.link_in(other)
    kept = {*arrays, *(export.name for export in exports)}
    for value in *module.functions, *module.global_variables:
        if not value.is_declaration and value.name not in kept:
            value.linkage = "internal"
    options = binding.create_pipeline_tuning_options(speed_level=3)
    options.slp_vectorization = True
    builder = binding.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    return bytes(machine.emit_object(module))


def _define_export(module: ir.Module, export: _Export, compiled: Any) -> None:
    """Define the function that JavaScript calls. Whole numbers cross as 32 bits."""
    context, description = compiled.target_context, compiled.fndesc
    inner = context.declare_function(module, description)
    crossing = {int: _INT32, float: ir.DoubleType()}
    is_float = isinstance(description.restype, types.Float)
    given = [crossing[value] for value in export.values if isinstance(value, type)]
    kind = ir.FunctionType(crossing[float if is_float else int], given)
    outer = ir.Function(module, kind, export.name)
    builder, parameters = ir.IRBuilder(outer.append_basic_block()), iter(outer.args)

    def argument(value: Any, wanted: Any) -> Any:
        if isinstance(value, type):
            return next(parameters) if value is float else builder.sext(next(parameters), wanted)
        return _constant(module, value, wanted)

    # Numba's convention: where to put the result and an exception, and then the arguments.
    result, exception, *wanted = inner.ftype.args
    places = [builder.alloca(pointer.pointee) for pointer in (result, exception)]
    values = [argument(*pair) for pair in zip(export.values, wanted, strict=True)]
    status = builder.call(inner, [*places, *values])
    with builder.if_then(builder.icmp_signed(">", status, status.type(0))):
        builder.call(_trap(module), [])
    if description.restype == types.none:
        builder.ret(_INT32(0))
    elif is_float:
        builder.ret(builder.load(places[0]))
    else:
        builder.ret(builder.trunc(builder.zext(builder.load(places[0]), ir.IntType(64)), _INT32))


def _trap(module: ir.Module) -> Any:
    return module.declare_intrinsic("llvm.trap", fnty=ir.FunctionType(ir.VoidType(), []))


def _global_of(module: ir.Module, stretch: _Stretch) -> Any:
    if stretch.symbol not in module.globals:
        ir.GlobalVariable(module, ir.ArrayType(ir.IntType(8), stretch.size), stretch.symbol)
    return module.globals[stretch.symbol]


@kernel
def fma(first: float, second: float, addend: float) -> float:
    """`first * second + addend` rounded once, for which WebAssembly has no instruction.

    This is Boldo and Melquiond's method, which is exact short of overflow and underflow.
    """
    product, product_error = _exact_product(first, second)
    total, total_error = _exact_sum(addend, product)
    rest, rest_error = _exact_sum(total_error, product_error)
    bits = np.float64(rest).view(np.int64)
    if rest_error and not bits & 1:  # Round to odd, so that the last sum cannot be a false tie.
        rest = float(
            np.int64(bits + (1 if (rest_error > 0) == (rest > 0) else -1)).view(np.float64)
        )
    return total + rest


@inline
def _exact_sum(first: float, second: float) -> tuple[float, float]:
    total = first + second
    part = total - first
    return total, (first - (total - part)) + (second - part)


@inline
def _exact_product(first: float, second: float) -> tuple[float, float]:
    (high, low), (other_high, other_low) = _halves(first), _halves(second)
    product = first * second
    error = (high * other_high - product) + high * other_low + low * other_high
    return product, error + low * other_low


@inline
def _halves(value: float) -> tuple[float, float]:
    """Two floats of 26 bits each that add up to `value`."""
    scaled = value * (2.0**27 + 1)
    high = scaled - (scaled - value)
    return high, value - high
