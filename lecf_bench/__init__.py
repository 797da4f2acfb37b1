"""A PyTorch Lightning benchmarking suite for knowledge-graph recommenders."""

from importlib import import_module
from typing import Any

# Imported on first use, so that the command line starts without torch.
_HOMES = {
    "Batch": "data.batches",
    "DataSettings": "data.settings",
    "Edges": "sparse",
    "EvalSettings": "settings",
    "InputError": "errors",
    "KGDataModule": "data.module",
    "Phase": "data.batches",
    "Recommender": "recommender",
    "TrainData": "data.training",
    "TrainedSettings": "settings",
    "build_model": "training",
    "fit": "experiment",
    "load_run": "experiment",
    "recommend": "recommendations",
    "resolve": "config",
    "resume": "experiment",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lecf_bench' has no attribute '{name}'")
    return getattr(import_module(f"lecf_bench.{_HOMES[name]}"), name)
