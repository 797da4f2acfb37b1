"""`recbole:NAME`: RecBole's own model classes, on our data and under our evaluator.

RecBole's Config, Dataset and Trainer are never built, so its limits on NumPy and SciPy do not
apply.
"""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, field, make_dataclass
from functools import cache, partial
from importlib import import_module, resources
from types import SimpleNamespace
from typing import Any, ClassVar
from unittest import mock

import numpy as np
import scipy.sparse
import torch
from omegaconf import OmegaConf
from torch import Tensor

from lecf_bench.baselines.recbole_data import FIELDS, RecBoleDataset
from lecf_bench.data.training import TrainData
from lecf_bench.evaluation.ranking import Scorer
from lecf_bench.modeling.batches import Batch, Phase
from lecf_bench.modeling.closed_form import ClosedForm
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import ModelSettings, above_zero, non_negative
from lecf_bench.ops import constant, take
from lecf_bench.support.errors import InputError, require, unknown

CLOSED_FORM = ("ADMMSLIM", "AsymKNN", "EASE", "ItemKNN", "NCEPLRec", "SLIMElastic")
BY_USER = ("CDAE", "DiffRec", "ENMF", "MacridVAE", "MultiDAE", "MultiVAE")
"""These train on batches of users, not of interactions."""
KNOWLEDGE = ("CFKG", "CKE", "KGCN", "KGNNLS", "KTUP", "RippleNet")
SUPPORTED = (
    *("BPR", "ConvNCF", "DGCF", "DMF", "FISM", "GCMC", "LightGCN", "LINE", "NAIS", "NeuMF"),
    *("NGCF", "NNCF", "SGL", "SimpleX", "SpectralCF"),
    *CLOSED_FORM,
    *BY_USER,
    *KNOWLEDGE,
)
UNSUPPORTED = {
    "KGAT": "it needs an old release of DGL. Use the built-in kgat",
    "KGIN": "it needs torch-scatter. Use the built-in kgin",
    "MCCLK": "it needs torch-scatter",
    "Pop": "it counts sampled negatives as popularity. Use the built-in pop",
    "Random": "its scores change from call to call",
    "LDiffRec": "it reads RecBole's own data folder",
    **dict.fromkeys(("MKR", "NCL", "RaCT", "RecVAE"), "it needs a trainer of its own"),
}

_PER_PAIR = ("CFKG", "ConvNCF", "ENMF", "KGCN", "KGNNLS", "KTUP", "NeuMF", "NNCF", "RippleNet")
"""These hold vectors for each (user, item) while they rank, so they get few pairs at a time."""
_PAIRS = 1 << 14
_LEFT_OUT = ("inter_matrix_type", "time-aware", "use_pretrain", "train_method")
"""Options that need ratings, times or RecBole's checkpoints. They keep their defaults."""


@dataclass
class RecBoleSettings(ModelSettings):
    lr: float = above_zero(1e-3)
    batch_size: int = above_zero(2048)
    weight_decay: float = non_negative(0.0)


class _Config(dict[str, Any]):
    """Like RecBole's, it answers None for a missing key and has keys as attributes."""

    __getattr__ = dict.get

    def __missing__(self, key: str) -> None:
        return None


class _Dok(scipy.sparse.dok_matrix):
    """RecBole's graph models call a private method that SciPy 1.13 removed."""

    def _update(self, entries: dict[tuple[int, int], float]) -> None:
        rows, cols = zip(*entries, strict=True)
        self[list(rows), list(cols)] = list(entries.values())


def _mapped(function: Callable[[Tensor], Tensor], value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_mapped(function, part) for part in value)
    if isinstance(value, dict):
        value.update({key: _mapped(function, part) for key, part in value.items()})
    return function(value) if isinstance(value, Tensor) else value


class Wrapped(Recommender):
    """Builds a RecBole model as `self.model`, and scores with it."""

    wrapped: ClassVar[Any]
    defaults: ClassVar[dict[str, Any]]
    """RecBole's settings for the model."""

    def build(self, data: TrainData) -> None:
        self.name, self.n_entities = self.wrapped.__name__, data.n_entities
        if self.name in KNOWLEDGE:
            require(len(data.triples) > 0, f"recbole:{self.name} needs a knowledge graph.")
            self.triples = constant(data.triples + 1)
        config = _Config(FIELDS | self.defaults)
        config.update(asdict(self.settings), device=self.device, seed=self.seed)
        config.update(require_pow=False, train_neg_sample_args={"sample_num": 1})
        config["train_batch_size"] = config["batch_size"]

        module = sys.modules[self.wrapped.__module__]
        sparse = SimpleNamespace(**{**vars(scipy.sparse), "dok_matrix": _Dok})
        with (
            mock.patch.object(module, "sp", sparse) if hasattr(module, "sp") else nullcontext(),
            self._calling_recbole(),
        ):
            self.model = self.wrapped(config, RecBoleDataset(data))

    def _apply(self, fn: Any, recurse: bool = True) -> Any:
        """RecBole keeps tensors in plain attributes, lists and dicts. They move with the rest."""

        def move(tensor: Tensor) -> Tensor:
            return tensor if isinstance(tensor, torch.nn.Parameter) else fn(tensor)

        for part in self.model.modules():
            for key, value in [*vars(part).items()]:
                if key == "device":
                    part.device = self.device
                elif not key.startswith("_"):  # torch's own, and what SGL hands to SciPy
                    vars(part)[key] = _mapped(move, value)
        return super()._apply(fn, recurse)

    @contextmanager
    def _calling_recbole(self) -> Iterator[None]:
        """RecBole also draws from NumPy's and Python's generators, so make those follow torch's.

        It checks few settings, and a bad one can surface as any kind of exception.
        """
        states = random.getstate(), np.random.get_state()
        seed = int(torch.randint(1 << 32, ()))
        random.seed(seed)
        np.random.seed(seed)
        try:
            yield
        except Exception as error:
            message = f"RecBole's {self.name} refuses these settings or data: {error!r}"
            raise InputError(message) from error
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])

    def refresh(self) -> None:
        for part in self.model.modules():
            for key in {"restore_user_e", "restore_item_e"} & {*vars(part)}:
                setattr(part, key, None)  # vectors cached from earlier weights

    def get_extra_state(self) -> Tensor:
        """The variational models anneal their loss by this count of steps."""
        return torch.tensor(getattr(self.model, "update", 0))

    def set_extra_state(self, state: Tensor) -> None:
        if hasattr(self.model, "update"):
            self.model.update = int(state)

    def scorer(self) -> Scorer:
        step = max(1, _PAIRS // self.n_items) if self.name in _PER_PAIR else self.n_users
        return lambda users: torch.cat([self._all_items(u + 1)[:, 1:] for u in users.split(step)])

    def _all_items(self, users: Tensor) -> Tensor:
        try:
            scores = self.model.full_sort_predict({"user_id": users})
        except NotImplementedError:
            pairs = torch.cartesian_prod(users, torch.arange(self.n_items + 1, device=self.device))
            parts = ({"user_id": p[:, 0], "item_id": p[:, 1]} for p in pairs.split(_PAIRS))
            scores = torch.cat([self.model.predict(part).flatten() for part in parts])
        return scores.reshape(len(users), -1).to(self.device, torch.float32)


class WrappedFixed(Wrapped, ClosedForm):
    pass


class WrappedTrained(Wrapped):
    full_precision = True  # as in RecBole; its sparse products and BCE refuse half precision

    def configure_optimizers(self) -> Any:
        s = self.settings
        return torch.optim.Adam(self.parameters(), lr=s.lr, weight_decay=s.weight_decay, fused=True)

    def on_train_epoch_start(self) -> None:
        super().on_train_epoch_start()
        with self._calling_recbole():
            self.model.train()  # SGL draws the epoch's graphs here

    @property
    def _labelled(self) -> bool:
        return self.model.input_type.name == "POINTWISE"

    def phases(self) -> list[Phase]:
        size = self.settings.batch_size
        if self.name in BY_USER:
            return [Phase("users", size, rows=self.n_users)]
        # RecBole counts a labelled negative as a row of the batch.
        return [Phase("interactions", max(1, size // 2) if self._labelled else size)]

    def _interaction(self, batch: Batch) -> dict[str, Tensor]:
        if self.name in BY_USER:
            return {"user_id": batch.rows + 1}
        users, items, others = batch.users + 1, batch.items + 1, batch.negatives[:, 0] + 1
        rows = {"user_id": users, "item_id": items, "neg_item_id": others}
        if self._labelled:
            labels = torch.cat([torch.ones_like(items), torch.zeros_like(others)]).float()
            rows = {"user_id": users.repeat(2), "item_id": torch.cat([items, others])}
            rows["label"] = labels
        if self.name in KNOWLEDGE:
            triples = take(self.triples, torch.randint_like(users, len(self.triples)))
            rows["head_id"], rows["relation_id"], rows["tail_id"] = triples.unbind(1)
            rows["neg_tail_id"] = torch.randint_like(users, self.n_entities) + 1
        return rows

    def loss(self, batch: Batch) -> Tensor:
        s, objective = self.settings, self.model.calculate_loss
        if self.name == "KTUP":  # alternates between epochs on interactions and on triples
            place = self.current_epoch % max(1, s.train_rec_step + s.train_kg_step)
            objective = objective if place < s.train_rec_step else self.model.calculate_kg_loss
        with self._calling_recbole():
            loss = objective(self._interaction(batch))
        return (sum(loss) if isinstance(loss, tuple) else loss).sum()  # type: ignore[union-attr]


def _setting(key: str, value: Any) -> tuple[str, Any, Any]:
    """A field of a settings class, typed after RecBole's default."""
    if isinstance(value, list):
        return key, list[type(value[0])], field(default_factory=partial(list, value))  # type: ignore[misc]
    return key, type(value), field(default=value)


@cache
def wrapper_class(name: str) -> type[Recommender]:
    """A model class for RecBole's `name`. Its settings are RecBole's, under RecBole's names."""
    spelt = {known.lower(): known for known in (*SUPPORTED, *UNSUPPORTED)}.get(name.lower(), name)
    if spelt in UNSUPPORTED:
        raise InputError(f"RecBole's {spelt} is not supported: {UNSUPPORTED[spelt]}.")
    if name not in SUPPORTED:
        hint = unknown("RecBole model", name, [spelt] if spelt in SUPPORTED else SUPPORTED)
        raise InputError(f"{hint} These work: {', '.join(sorted(SUPPORTED))}.")
    group = "knowledge_aware" if name in KNOWLEDGE else "general"
    try:
        module = import_module(f"recbole.model.{group}_recommender.{name.lower()}")
    except ImportError as error:
        raise InputError(
            f"recbole:{name} needs RecBole: {error}. In lecf-bench's folder, run "
            "pip install '.[recbole]', then pip install --no-deps recbole."
        ) from error

    text = (resources.files("recbole") / "properties" / "model" / f"{name}.yaml").read_text("utf-8")
    defaults: Any = OmegaConf.to_container(OmegaConf.create(text))
    fields = [
        _setting(key, value)
        for key, value in defaults.items()
        if key not in _LEFT_OUT and not key.endswith("_path")
    ]
    fixed = name in CLOSED_FORM
    bases = (ModelSettings if fixed else RecBoleSettings,)
    attributes = {
        "Settings": make_dataclass(f"{name}Settings", fields, bases=bases),
        "wrapped": getattr(module, name),
        "defaults": defaults,
    }
    return type(f"RecBole{name}", (WrappedFixed if fixed else WrappedTrained,), attributes)
