"""Refusing sizes that cannot fit, before the system kills the process for them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psutil
import torch
from torch.overrides import TorchFunctionMode

from lecf_bench.support.errors import InputError, require

_CREATORS = (torch.empty, torch.zeros, torch.ones, torch.rand, torch.randn, torch.randint)
_SMALL = 2**26
_REMEDY = "Lower the model's sizes, such as model.dim or model.batch_size."


def require_room(size: float, what: str, remedy: str = _REMEDY) -> None:
    if size > _SMALL:
        free = psutil.virtual_memory().available
        needs = f"{size / 2**30:,.1f} GB of memory, and {free / 2**30:,.1f} GB are free"
        require(size <= free, f"{what} needs {needs}. {remedy}")


class SizeGuard(TorchFunctionMode):
    """Within it, creating a tensor is refused unless there is room for so many `copies`."""

    def __init__(self, copies: int) -> None:
        super().__init__()
        self.copies = copies

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func in _CREATORS:
            listed = [x for x in (*args, (kwargs or {}).get("size")) if isinstance(x, tuple | list)]
            shape = listed[0] if listed else args
            table = " x ".join(f"{size:,}" for size in shape)
            require_room(self.copies * 4 * math.prod(shape), f"A table of {table}")
        return func(*args, **(kwargs or {}))


@contextmanager
def explaining_exhaustion() -> Iterator[None]:
    """A failed allocation is a matter of settings. torch's CPU allocator has no error class."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        exhausted = isinstance(error, MemoryError | torch.OutOfMemoryError)
        if exhausted or "DefaultCPUAllocator" in str(error):
            raise InputError(f"The run needs more memory than there is. {_REMEDY}") from error
        raise
