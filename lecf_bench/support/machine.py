"""The process that a run trains in: how it is set up, and what is recorded about it."""

import ctypes
import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

from lecf_bench.support.errors import require

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4
NO_MPS = (
    "Apple's GPU (MPS) lacks float64 and the sparse products that the models need. "
    "Use the accelerator 'cpu'."
)


def prepare(threads: int = 0) -> None:
    """Set the process up for speed."""
    if threads:
        torch.set_num_threads(threads)
    # Deterministic mode would otherwise fill every new tensor before it is written.
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    if platform.libc_ver()[0] == "glibc":
        # By default each large tensor is mapped anew and page-faults on first touch. Keep
        # freed memory for the next step instead.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)


def device(accelerator: str) -> torch.device:
    """Left to itself, Lightning would take Apple's MPS for `gpu` or `auto`."""
    if accelerator == "cpu" or (accelerator == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    found = accelerator != "mps" and torch.cuda.is_available()
    is_apple = accelerator == "mps" or torch.backends.mps.is_available()
    require(found or not is_apple, NO_MPS)
    require(found, f"trainer.accelerator={accelerator} needs a CUDA device, and there is none.")
    return torch.device("cuda", 0)


def peak_memory_mb() -> float | None:
    """The most main memory that this process has held."""
    if sys.platform == "win32":
        return None
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**20)


def versions() -> dict[str, str]:
    names = ("lecf-bench", "torch", "lightning", "geoopt", "numpy")
    return {"python": platform.python_version(), **{name: version(name) for name in names}}


def processor_name(cpuinfo: str) -> str:
    """With its family, since virtual machines give one name to processors of very unequal speed."""
    fields = {k.strip(): v.strip() for k, _, v in (x.partition(":") for x in cpuinfo.splitlines())}
    name = fields.get("model name", platform.machine())
    return f"{name} of family {fields['cpu family']}" if "cpu family" in fields else name


def hardware(device: torch.device, processes: int = 1) -> dict[str, Any]:
    info = Path("/proc/cpuinfo")
    return {
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else device.type,
        "cpu": processor_name(info.read_text() if info.exists() else ""),
        "cores": os.cpu_count(),
        "threads": torch.get_num_threads(),
        "processes": processes,
    }
