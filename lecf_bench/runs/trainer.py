"""Lightning's Trainer, set up for one run."""

import atexit
import logging
import uuid
import warnings
from collections.abc import Mapping
from pathlib import Path
from tempfile import gettempdir
from typing import Any

import lightning as L
import torch.distributed
from lightning.pytorch.strategies import DDPStrategy
from lightning.pytorch.utilities.exceptions import MisconfigurationException

from lecf_bench.modeling.checkpoints import Checkpoints
from lecf_bench.runs import cluster
from lecf_bench.runs.schema import is_spread
from lecf_bench.support import machine
from lecf_bench.support.errors import InputError

_NEEDLESS = (
    "LeafSpec",
    "GPU available but not used",
    "`broadcast_buffers` is deprecated",
    "The `srun` command is available",
    "in eval mode at the start of training",
)


def _leave_process_group() -> None:
    """Stop Gloo's threads: one that frees a tensor while Python shuts down aborts the process."""
    if torch.distributed.is_initialized():
        torch.distributed.destroy_process_group()


def make_trainer(
    settings: Mapping[str, Any], callbacks: list[L.Callback], checkpoints: Checkpoints
) -> L.Trainer:
    logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
    logging.getLogger("lightning.fabric").setLevel(logging.WARNING)
    warnings.filterwarnings("ignore", f".*({'|'.join(_NEEDLESS)})")
    accelerator = machine.device(settings["accelerator"]).type
    options = {"deterministic": accelerator == "cpu", **settings, "accelerator": accelerator}
    options |= {"strategy": "auto", "enable_progress_bar": False}
    if is_spread(settings):
        # A phase may leave parameters unused, and every process builds the same graphs.
        options["strategy"] = DDPStrategy(find_unused_parameters=True, broadcast_buffers=False)
        atexit.register(_leave_process_group)
    try:
        return L.Trainer(
            callbacks=callbacks,
            plugins=[checkpoints, cluster.environment(settings)],
            # Under SLURM, Lightning resumes any hpc_ckpt file in this folder. It never exists.
            default_root_dir=Path(gettempdir(), uuid.uuid4().hex),
            logger=False,
            enable_model_summary=False,
            num_sanity_val_steps=0,
            use_distributed_sampler=False,
            **options,
        )
    except (MisconfigurationException, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"Bad trainer settings: {error}") from error
