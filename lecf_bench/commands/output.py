"""Where a command's result goes: standard output, or a file that is safe to replace."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from fnmatch import fnmatch
from pathlib import Path

from lecf_bench.support.errors import require
from lecf_bench.support.files import replacing
from lecf_bench.support.stored import CONFIG, PUBLISHED, RUN_FILES


@contextmanager
def reliable_stdout() -> Iterator[None]:
    """UTF-8 on any system. It has a buffer, since an unbuffered stream drops part of a write."""
    stdout = sys.__stdout__
    if stdout is None or stdout is not sys.stdout:
        yield
        return
    stdout.flush()
    with (
        open(stdout.fileno(), "w", 1, "utf-8", "surrogateescape", "\n", closefd=False) as file,
        redirect_stdout(file),
    ):
        yield


def check_out(path: Path | None, force: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuse to replace a file of any run, a published record, or one of the `inputs`."""
    require(not (path and path.is_dir()), f"--out takes a file; {path} is a folder.")
    if force or not (path and path.is_file()):
        return
    real = path.resolve()
    for precious, what in (
        (real.name in RUN_FILES and real.with_name(CONFIG).exists(), "part of a run"),
        (fnmatch(real.name, PUBLISHED), "a published record"),
        (any(file.exists() and real.samefile(file) for file in inputs), "an input of this run"),
        (not os.access(real, os.W_OK), "read-only"),
    ):
        require(not precious, f"{path} is {what}. Choose another --out, or add --force.")


def write_out(path: Path | None, parts: Iterable[str]) -> None:
    if path is None:
        sys.stdout.writelines(parts)
        return
    with replacing(path) as file:
        file.writelines(part.encode() for part in parts)
