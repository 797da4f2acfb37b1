"""What `lecf-bench data` prints: counts, what was dropped and why, and degrees."""

from typing import Any

import numpy as np

from lecf_bench.data.dataset import Dataset, Indices

REASONS = {
    "label_0": "label 0",
    "low_rating": "rating too low",
    "unlinked_item": "item not linked",
    "duplicate": "duplicate",
    "k_core": "k-core filter",
    "hops": "too many hops away",
    "drop_train": "data.drop_train",
    "altered": "altered on purpose",
}
COVERAGE = {
    "items_without_entity": "items without an entity",
    "items_with_several_entities": "items linked to several entities",
    "items_sharing_an_entity": "items that share an entity",
    "items_without_history": "items without a training user",
    "users_without_history": "users without history",
    "valid_users": "validation users with history",
    "test_users": "test users with history",
}


def describe(dataset: Dataset) -> dict[str, Any]:
    """Everything in the report, as built-in types."""
    parts = {"train": dataset.train, "valid": dataset.valid, "test": dataset.test}
    parts |= {"revealed": dataset.revealed} if len(dataset.revealed) else {}
    per_user = {k: np.bincount(v[:, 0], minlength=dataset.n_users) for k, v in parts.items()}
    per_item = {k: np.bincount(v[:, 1], minlength=dataset.n_items) for k, v in parts.items()}
    per_entity = np.bincount(dataset.triples[:, ::2].ravel(), minlength=dataset.n_entities)
    history = per_user["train"] + per_user.get("revealed", 0) > 0
    return {
        "name": dataset.name,
        "fingerprint": dataset.fingerprint,
        "counts": {
            "users": dataset.n_users,
            "items": dataset.n_items,
            "positives": sum(map(len, parts.values())),
            "entities": int((per_entity > 0).sum()),
            "relations": dataset.n_relations,
            "triples": len(dataset.triples),
            **{name: len(rows) for name, rows in parts.items()},
        },
        **dataset.report,
        "items_without_history": int((per_item["train"] == 0).sum()),
        "users_without_history": int((~history).sum()),
        "valid_users": int((history & (per_user["valid"] > 0)).sum()),
        "test_users": int((history & (per_user["test"] > 0)).sum()),
        "degrees": {
            "user": _summary(np.sum(list(per_user.values()), axis=0)),
            "item": _summary(np.sum(list(per_item.values()), axis=0)),
            "entity": _summary(per_entity[per_entity > 0]),
        },
    }


def _summary(degrees: Indices) -> dict[str, float]:
    degrees = degrees if len(degrees) else np.zeros(1, int)
    values = np.percentile(degrees, [0, 50, 90, 99, 100], method="lower").tolist()
    summary = dict(zip(("min", "median", "p90", "p99", "max"), values, strict=True))
    return summary | {"mean": round(float(degrees.mean()), 2)}


def render(description: dict[str, Any]) -> str:
    d, published = description, description.get("published", {})
    blocks = [
        [
            f"{d['name']}: fingerprint {d['fingerprint']}",
            f"Layout: {d['layout']}",
            f"Positives: {d['positives_rule']}",
            f"Split: {d['split']}",
        ],
        _table(
            ["Counts", "here", "published" if published else ""],
            [[name, count, published.get(name, "")] for name, count in d["counts"].items()],
        ),
        _dropped("Interaction rows", d["rows"], d["dropped_rows"]),
        _dropped("Graph rows", d["triple_rows"], d["dropped_triples"]),
        _table(["Coverage", ""], [[label, d[key]] for key, label in COVERAGE.items()]),
        _table(
            ["Degrees", *d["degrees"]["user"]],
            [[name, *summary.values()] for name, summary in d["degrees"].items()],
        ),
    ]
    if files := d.get("files"):
        blocks.append(["SHA-256", *(f"  {digest}  {name}" for name, digest in files.items())])
    if d["notes"]:
        blocks.append(["Notes", *(f"  {note}" for note in d["notes"])])
    return "\n\n".join("\n".join(block) for block in blocks)


def _dropped(title: str, read: int, dropped: dict[str, int]) -> list[str]:
    shown = {key: n for key, n in dropped.items() if n or key in ("label_0", "duplicate")}
    rows = [[f"dropped: {REASONS[key]}", count] for key, count in shown.items()]
    return _table([title, ""], [["read", read], *rows])


def _table(header: list[str], rows: list[list[Any]]) -> list[str]:
    def line(label: str, *values: Any) -> str:
        cells = (f"{v:>12}" if isinstance(v, str) else f"{v:>12,}" for v in values)
        return f"{label:<{width}}{''.join(cells)}".rstrip()

    width = 35 if len(header) <= 3 else 11
    return [line(*header), *(line(f"  {label}", *values) for label, *values in rows)]
