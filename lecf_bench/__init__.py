"""A PyTorch Lightning benchmarking suite for knowledge-graph recommenders."""

from importlib import import_module
from typing import Any

# Imported on first use, so that the command line starts without torch.
_HOMES = {
    "Batch": "modeling.batches",
    "ClosedForm": "modeling.closed_form",
    "DataSettings": "data.settings",
    "Edges": "ops.sparse",
    "EvalSettings": "evaluation.settings",
    "InputError": "support.errors",
    "KGDataModule": "modeling.datamodule",
    "ModelSettings": "modeling.settings",
    "Phase": "modeling.batches",
    "Recommender": "modeling.recommender",
    "TrainData": "data.training",
    "TrainedRun": "serving.trained_run",
    "TrainedSettings": "modeling.settings",
    "UserItemGraph": "modeling.views",
    "build_model": "runs.training",
    "distinct": "ops.contrast",
    "evaluate": "runs.outside",
    "fit": "runs.experiment",
    "info_nce": "ops.contrast",
    "load_run": "runs.loading",
    "perturbed": "modeling.views",
    "recommend": "serving.lists",
    "refit": "runs.refitting",
    "resolve": "runs.config",
    "resume": "runs.experiment",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lecf_bench' has no attribute '{name}'")
    return getattr(import_module(f"lecf_bench.{_HOMES[name]}"), name)
