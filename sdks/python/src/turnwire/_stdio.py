"""Takes standard input and output away from the rest of the program, so that only the SDK can use the wire."""

import contextlib
import functools
import io
import os
import sys
from typing import Any


class _ForgivingFile(io.FileIO):
    """A worker can outlive the host that reads its standard error, and a `print` must not fail its turn then."""

    def write(self, data: Any, /) -> int:
        rest = memoryview(data).cast("B")
        size = len(rest)
        with contextlib.suppress(OSError):
            while rest:
                rest = rest[os.write(self.fileno(), rest) :]
        return size


@functools.cache
def claim_stdio() -> tuple[int, int]:
    """Returns private descriptors for commands and events. From now on, 0 is empty and 1 leads to standard error."""
    # A new descriptor takes the lowest free number, so this fills each of the three that was closed.
    while (null := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(null, True)
    wire = os.dup(0), os.dup(1)
    os.dup2(null, 0)
    os.dup2(2, 1)

    for name, descriptor in ("stdout", 1), ("stderr", 2):
        original = getattr(sys, f"__{name}__")
        if original is not None:
            with contextlib.suppress(OSError, ValueError):
                original.flush()
        if getattr(sys, name) is original:
            file = _ForgivingFile(descriptor, "w", closefd=False)
            setattr(sys, name, io.TextIOWrapper(file, "utf-8", "backslashreplace", line_buffering=True))

    def disconnect_child() -> None:
        for descriptor in wire:
            with contextlib.suppress(OSError):
                os.dup2(null, descriptor, inheritable=False)

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=disconnect_child)
    return wire
