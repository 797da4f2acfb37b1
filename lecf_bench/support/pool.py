"""Further worker processes on this machine, each with its share of the cores or with a GPU."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import torch

from lecf_bench.support.errors import InputError, require


def threads_each(workers: int) -> dict[str, int]:
    """The setting that divides the cores among so many workers."""
    require(0 < workers <= 1024, f"--workers must be from 1 to 1,024, not {workers}.")
    return {"threads": max(1, torch.get_num_threads() // workers)} if workers > 1 else {}


@contextmanager
def helpers(count: int, function: Callable[..., Any], *args: Any) -> Iterator[None]:
    """Call `function(*args)` in `count` new processes. The block ends when all of them have."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    gpus = visible.split(",") if visible else [*map(str, range(torch.cuda.device_count()))]
    started = []
    try:
        for number in range(1, count + 1):  # the caller is worker 0, on the first GPU
            env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
            env |= {"CUDA_VISIBLE_DEVICES": gpus[number % len(gpus)]} if gpus else {}
            command = [sys.executable, "-P", "-m", __name__]
            process = subprocess.Popen(command, stdin=subprocess.PIPE, env=env)
            started.append(process)
            assert process.stdin
            with process.stdin:
                pickle.dump((function, args), process.stdin)
        yield
        for process in started:
            process.wait()
    finally:
        for process in started:
            process.terminate()
            process.wait()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, InputError):  # the caller meets the same, and reports it
        function, args = pickle.load(sys.stdin.buffer)
        function(*args)
