"""Which source files a kernel is made from, so that editing any of them compiles it again."""

import hashlib
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, NamedTuple

IMPLEMENTATIONS: dict[Callable[..., Any], dict[type, Callable[..., Any]]] = {}
"""For each operation, the kernel that implements it for each type."""

# Kernels see only their module's globals, so only the imports at its top level matter.
_IMPORT = re.compile(r"^(?:from ([\w.]+) )?import (\([^)]*\)|.*)", re.MULTILINE)
_packages_with_kernels = {"solitaire_env"}


class _Source(NamedTuple):
    digest: bytes
    imports: tuple[str, ...]


def note_source(function: Callable[..., Any]) -> None:
    """Read a kernel's file as it is imported. By the first call, the file may have been edited."""
    _packages_with_kernels.add(function.__module__.partition(".")[0])
    _source(function.__module__)


def digest_of(modules: Iterable[str]) -> str:
    """A digest of these modules, of what they import, and of the operations that they can reach."""
    found: set[str] = set()
    waiting = set(modules)
    while waiting:
        found |= waiting
        imported = {name for module in waiting for name in _source(module).imports}
        waiting = (imported | set(_implementing(found))) - found
    return hashlib.sha256(b"".join(_source(name).digest for name in sorted(found))).hexdigest()


def has_source(module: str) -> bool:
    """False for a notebook or a prompt, where nothing tells that a kernel has changed."""
    return bool(_source(module).digest)


def _implementing(modules: set[str]) -> Iterator[str]:
    """A caller never imports the implementations, which may even live in another package."""
    for declaration, by_type in IMPLEMENTATIONS.items():
        for owner, implementation in by_type.items():
            if {declaration.__module__, owner.__module__} <= modules:
                yield implementation.__module__


@cache
def _source(module: str) -> _Source:
    loaded = sys.modules.get(module)
    try:
        content = Path(getattr(loaded, "__file__", None) or "").read_bytes()
    except OSError:
        return _Source(b"", ())
    names = _imported(content.decode(errors="replace"), getattr(loaded, "__package__", None))
    imports = tuple(name for name in names if name.partition(".")[0] in _packages_with_kernels)
    return _Source(hashlib.sha256(content).digest(), imports)


def _imported(source: str, package: str | None) -> Iterator[str]:
    for origin, listed in _IMPORT.findall(source):
        origin = origin and resolve_name(origin, package)
        for name in re.findall(r"[\w.*]+", listed):
            submodule = f"{origin}.{name}" if origin else name
            yield submodule if submodule in sys.modules else origin
