"""Numba's compiler, changed to optimise each piece of code once.

Numba optimises every function and makes machine code of it, and then does both again inside each
caller. A kernel's parts never run on their own, so here they wait until the kernel is whole.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _PartLibrary(JITCodeLibrary):  # type: ignore[misc]
    # Numba would tell the machine code where its Python objects are. A part has neither.
    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        # Or the whole kernel is compiled a second time, inside the wrapper that Python calls.
        self._final_module.get_function(self.entry).add_function_attribute("noinline")
        # Numba's first round of passes is there to remove reference counts, and we have none.
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)

    def add_ir_module(self, module: Any) -> None:
        if not hasattr(self, "entry"):  # The kernel comes before its wrapper.
            self.entry = next(each.name for each in module.functions if not each.is_declaration)
        super().add_ir_module(module)


class PartCompiler(Compiler):  # type: ignore[misc]
    library_class: type = _PartLibrary

    def compile_extra(self, function: Any) -> Any:
        library = self.library_class(self.state.targetctx.codegen(), function.__qualname__)
        library.enable_object_caching()
        self.state.library = library
        return super().compile_extra(function)


class KernelCompiler(PartCompiler):
    library_class = _KernelLibrary
