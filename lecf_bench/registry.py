"""Model names, and the classes behind them. Nothing heavy is imported until a class is needed."""

import os
import sys
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from lecf_bench.errors import InputError, require, unknown

if TYPE_CHECKING:
    from lecf_bench.recommender import Recommender


@dataclass(frozen=True)
class Entry:
    target: str
    group: str
    summary: str
    uses_kg: bool = True
    trained: bool = True
    parent: str | None = None
    """A model whose settings, tuned ones included, this one starts from."""


def _lecf(group: str, summary: str, parent: str | None = "lecf", uses_kg: bool = True) -> Entry:
    return Entry("lecf.model:LECF", group, summary, uses_kg, parent=parent)


def _baseline(target: str, summary: str, uses_kg: bool = True) -> Entry:
    return Entry(f"baselines.{target}", "baseline", summary, uses_kg)


def _reference(target: str, summary: str, uses_kg: bool = False, trained: bool = True) -> Entry:
    return Entry(f"baselines.{target}", "reference", summary, uses_kg, trained)


MODELS = {
    "lecf": _lecf("lecf", "Lorentz-equivariant collaborative filtering", parent=None),
    "lecf-matrix": _lecf("lecf", "LECF with the free matrix of Eq. 17; not equivariant"),
    "lecf-plus": _lecf("lecf", "LECF with our additions; strictly equivariant", parent=None),
    "lecf-no-hg": _lecf("ablation", "LECF in Euclidean space"),
    "lecf-no-sa": _lecf("ablation", "LECF with random neighbours and uniform weights"),
    "lecf-no-s1": _lecf("ablation", "LECF without the distance in its messages"),
    "lecf-no-s2": _lecf("ablation", "LECF without the boost toward the KG", uses_kg=False),
    "lecf-no-eq": _lecf("ablation", "LECF with raw coordinates in its messages"),
    "bpr": _baseline("bpr:BPR", "Matrix factorisation with a pairwise loss", uses_kg=False),
    "cke": _baseline("cke:CKE", "BPR with TransR entity vectors"),
    "kgcn": _baseline("kgcn:KGCN", "User-specific convolution over sampled KG neighbours"),
    "kgnn-ls": _baseline("kgnn_ls:KGNNLS", "KGCN with label smoothing"),
    "kgat": _baseline("kgat:KGAT", "Attention over the joint graph, alternating with TransR"),
    "ckan": _baseline("ckan:CKAN", "Attention over sampled triple sets of users and items"),
    "hyper-know": _baseline("hyper_know:HyperKnow", "Poincaré embeddings with a KG regulariser"),
    "hakg": _baseline("hakg:HAKG", "Gated hyperbolic aggregation with a cone loss"),
    "lkgr": _baseline("lkgr:LKGR", "Tangent-space attention on the hyperboloid"),
    "pop": _reference("pop:Pop", "Training popularity", trained=False),
    "item-knn": _reference("item_knn:ItemKNN", "Co-occurrence and popularity", trained=False),
    "kg-knn": _reference(
        "kg_knn:KGKNN", "Shared KG neighbours on top of item-knn", uses_kg=True, trained=False
    ),
    "ease": _reference("ease:EASE", "Closed-form item-item regression", trained=False),
    "lightgcn": _reference("lightgcn:LightGCN", "Linear propagation on the user-item graph"),
    "hgcf": _reference("hgcf:HGCF", "Tangent-space propagation on the hyperboloid"),
    "kgin": _reference("kgin:KGIN", "User intents and relational paths", uses_kg=True),
}


def model_class(name: str) -> "type[Recommender]":
    """The class for a built-in name, `recbole:NAME` or `package.module:Class`."""
    if name in MODELS:
        module, _, attribute = MODELS[name].target.partition(":")
        return getattr(import_module(f"lecf_bench.{module}"), attribute)
    module, colon, attribute = name.partition(":")
    if not colon:
        raise unknown("model", name, MODELS)
    if module == "recbole":
        return import_module("lecf_bench.baselines.recbole_models").wrapper_class(attribute)
    return _own_class(module, attribute)


def _own_class(module: str, attribute: str) -> "type[Recommender]":
    from lecf_bench.recommender import Recommender

    require(
        all(part.isidentifier() for part in module.split(".")) and not module.endswith(".py"),
        f"'{module}' is not a module name. For class C in my_model.py, write my_model:C.",
    )
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        found = getattr(import_module(module), attribute, None)
    except ModuleNotFoundError as error:
        raise InputError(
            f"Cannot import '{module}': {error}. Install it, or run from the folder that holds it."
        ) from error
    if not (isinstance(found, type) and issubclass(found, Recommender)):
        raise InputError(
            f"'{module}' has no subclass of lecf_bench.Recommender named '{attribute}'."
        )
    return found
