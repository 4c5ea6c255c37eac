"""Reading users' text files."""

import codecs
import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from solitaire_env.errors import SolitaireError

MAX_TEXT_LENGTH = 4_000_000
"""Characters in a position, a record or a settings file, and in one line of a deal file."""


@contextmanager
def open_text(path: str | Path) -> Iterator[TextIO]:
    """Open a file, or standard input for `-`, as UTF-8 or as UTF-16 with a byte-order mark."""
    if str(path) == "-" and sys.stdin is None:
        raise SolitaireError("cannot read standard input: it is closed")
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else Path(path).open("rb") as raw:
            stream = io.BufferedReader(raw)  # type: ignore[type-var]
            is_utf16 = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            yield io.TextIOWrapper(stream, encoding="utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeError:
        raise SolitaireError(f"{path} is not UTF-8 or UTF-16 text") from None
    except OSError as error:
        raise SolitaireError(f"cannot read {path}: {error.strerror}") from None


def read_text(path: str | Path) -> str:
    """Read a whole small text file."""
    with open_text(path) as stream:
        text = stream.read(MAX_TEXT_LENGTH + 1)
    if len(text) > MAX_TEXT_LENGTH:
        raise SolitaireError(f"{path} is longer than the limit of {MAX_TEXT_LENGTH:,} characters")
    return text


def json_fault(error: json.JSONDecodeError, first_line: int = 1) -> str:
    """The line and the cause of a fault in JSON that begins on `first_line` of its file."""
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if before.endswith(",") and rest.startswith(("]", "}")):  # Python before 3.13 does not say so.
        error = json.JSONDecodeError("Illegal trailing comma", error.doc, len(before) - 1)
    cause = error.msg if rest.strip() else "it ends too soon"
    return f"line {error.lineno + first_line - 1}: not valid JSON at column {error.colno} ({cause})"
