"""Which processes train together, and how a SLURM job goes on after it is requeued."""

import os
import signal
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

from lightning.fabric.accelerators.cuda import num_cuda_devices
from lightning.pytorch.plugins import environments

from lecf_bench.runs.schema import is_spread
from lecf_bench.support.errors import require
from lecf_bench.support.signals import handling
from lecf_bench.support.workers import say


class _SlurmTasks(environments.SLURMEnvironment):
    @staticmethod
    def _validate_srun_variables() -> None:
        """Lightning refuses --ntasks as such. `environment` has checked the count itself."""


def environment(trainer: Mapping[str, Any]) -> environments.ClusterEnvironment:
    """Left to itself, Lightning takes all the tasks of a SLURM job for the processes of one run.

    They are only if there is one for each device. Otherwise each task is a run of its own.
    """
    if not is_spread(trainer):
        return environments.LightningEnvironment()
    if environments.TorchElasticEnvironment.detect():
        return environments.TorchElasticEnvironment()
    nodes, devices, tasks = trainer.get("num_nodes", 1), _devices(trainer), _slurm_tasks()
    if tasks > 1 and tasks == nodes * devices:
        return _SlurmTasks(auto_requeue=False)
    require(
        nodes == 1 or "SLURM_JOB_ID" not in os.environ or "NODE_RANK" in os.environ,
        f"Training on {nodes} nodes with {devices} device(s) each needs a task for every device: "
        f"start it with srun --nodes={nodes} --ntasks-per-node={devices}.",
    )
    return environments.LightningEnvironment()


def _devices(trainer: Mapping[str, Any]) -> int:
    devices = trainer["devices"]
    if devices in ("auto", -1):
        return 1 if trainer["accelerator"] == "cpu" else max(num_cuda_devices(), 1)
    return len(devices) if isinstance(devices, list) else devices


def _slurm_tasks() -> int:
    """How many tasks `srun` started. A batch script sees the job's count, but is one process."""
    is_script = os.environ.get("ENVIRONMENT") == "BATCH" and "SLURM_STEP_ID" not in os.environ
    started = "SLURM_PROCID" in os.environ and not is_script
    return int(os.environ.get("SLURM_NTASKS", 1)) if started else 1


def is_first(trainer: Mapping[str, Any]) -> bool:
    """Whether this process is the one that writes and logs its run."""
    place = environment(trainer)
    return not is_spread(trainer) or place.node_rank() == place.local_rank() == 0


def job(trainer: Mapping[str, Any]) -> str | None:
    """A name for this run's place in a SLURM job, which requeueing does not change."""
    if "SLURM_JOB_ID" not in os.environ:
        return None
    alone = type(environment(trainer)) is environments.LightningEnvironment
    task = os.environ.get("SLURM_PROCID", "0") if alone else "0"
    return f"job {_job_id()}, task {task}"


def was_requeued() -> bool:
    return os.environ.get("SLURM_RESTART_COUNT", "0") != "0"


def _job_id() -> str:
    if array := os.environ.get("SLURM_ARRAY_JOB_ID"):
        return f"{array}_{os.environ['SLURM_ARRAY_TASK_ID']}"
    return os.environ["SLURM_JOB_ID"]


@contextmanager
def requeueing() -> Iterator[None]:
    """Under SLURM, answer SIGUSR1 by putting the job back in the queue. SLURM then stops it."""

    def requeue(*_: Any) -> None:
        if os.environ.get("SLURM_PROCID", "0") == os.environ.get("LOCAL_RANK", "0") == "0":
            say(f"Requeueing job {_job_id()}.")
            subprocess.run(["scontrol", "requeue", _job_id()], check=False)

    with handling(signal.SIGUSR1, requeue) if "SLURM_JOB_ID" in os.environ else nullcontext():
        yield
