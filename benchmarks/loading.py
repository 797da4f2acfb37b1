"""Time the loading of a generated data set in MovieLens-20M's form, and print JSON.

    python benchmarks/loading.py [--rows N] [--recbole-python PATH]

Each measurement is a fresh process, timed from within, so imports count on neither side. RecBole
reads the same rows from its own file format, with the same threshold and the same 6:2:2 split.
"""

import argparse
import json
import os
import platform
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROWS, USERS, ITEMS, ENTITIES, TRIPLES = 20_000_000, 138_159, 16_954, 102_569, 500_000


def generate(folder: Path, rows: int, recbole: bool) -> None:
    """Write `ours/` and, if asked, `recbole/`. All sizes scale with `rows`."""
    import duckdb
    import numpy as np

    from lecf_bench.data.demo import generate
    from lecf_bench.data.hashing import uniform
    from lecf_bench.data.settings import DataSettings

    def scaled(count: int) -> int:
        return round(count * rows / ROWS)

    items = round(ITEMS * (rows / ROWS) ** 0.5)
    sizes = {"users": scaled(USERS), "items": items, "interactions": rows, "relations": 32}
    entities = items + scaled(ENTITIES - ITEMS)
    raw = generate(DataSettings(entities=entities, triples=scaled(TRIPLES), **sizes))
    ratings = {name: ids.codes for name, ids in raw.interactions["all"].ids.items()}
    # Half of the ratings are 4 or more, as in MovieLens.
    ratings["rating"] = 2.5 + (uniform(rows, "rating") * 6).astype(int) / 2
    ratings["time"] = 10**9 + (uniform(rows, "time") * 4e8).astype(int)
    db = duckdb.connect()
    db.register("ratings", ratings)
    db.register("kg", {name: ids.codes for name, ids in raw.kg.ids.items()})
    db.register("links", {"item": np.arange(items), "entity": np.arange(items)})

    def write(table: str, name: str, header: str = "") -> None:
        (folder / name).parent.mkdir(exist_ok=True)
        relation = db.table(table)
        if header:
            pairs = zip(relation.columns, header.split(), strict=True)
            relation = relation.project(", ".join(f'"{old}" AS "{new}"' for old, new in pairs))
        separator = "," if name.endswith(".csv") else "\t"
        relation.write_csv(str(folder / name), sep=separator, header=bool(header))

    write("ratings", "ours/ratings.csv", "userId movieId rating timestamp")
    write("kg", "ours/kg.txt")
    write("links", "ours/item_index2entity_id.txt")
    if recbole:
        header = "user_id:token item_id:token rating:float timestamp:float"
        write("ratings", "recbole/recbole.inter", header)
        write("kg", "recbole/recbole.kg", "head_id:token relation_id:token tail_id:token")
        write("links", "recbole/recbole.link", "item_id:token entity_id:token")


def prepare_ours(folder: Path) -> Callable[[], list[int]]:
    from lecf_bench.data.load import load_dataset
    from lecf_bench.data.settings import DataSettings

    def load() -> list[int]:
        data = load_dataset(DataSettings(str(folder / "ours")))
        return [len(part) for part in (data.train, data.valid, data.test, data.triples)]

    return load


def prepare_recbole(folder: Path) -> Callable[[], list[int]]:
    from recbole.config import Config
    from recbole.data.dataset import KnowledgeBasedDataset

    sys.argv = sys.argv[:1]  # RecBole reads it as settings.
    columns = {
        "inter": ["user_id", "item_id", "rating"],
        "kg": ["head_id", "relation_id", "tail_id"],
        "link": ["item_id", "entity_id"],
    }
    settings = {
        "data_path": str(folder),
        "load_col": columns,
        "val_interval": {"rating": "[4,inf)"},
        "eval_args": {"split": {"RS": [6, 2, 2]}, "group_by": "none", "order": "RO"},
        "use_gpu": False,
    }
    config = Config(model="CKE", dataset="recbole", config_dict=settings)

    def load() -> list[int]:
        data = KnowledgeBasedDataset(config)
        return [*(len(part) for part in data.build()), len(data.kg_feat)]

    return load


def measure(load: Callable[[], list[int]]) -> dict[str, Any]:
    wall, cpu = time.perf_counter(), time.process_time()
    sizes = load()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "seconds": round(time.perf_counter() - wall, 3),
        "cpu_seconds": round(time.process_time() - cpu, 3),
        "peak_memory_mb": round(peak / (2**20 if sys.platform == "darwin" else 2**10)),
        "sizes": dict(zip(("train", "valid", "test", "triples"), sizes, strict=True)),
    }


def run_step(python: str, step: str, folder: str, *options: str) -> dict[str, Any]:
    command = [python, str(Path(__file__).resolve()), "--step", step, "--folder", folder, *options]
    environment = os.environ | {"LECF_BENCH_CACHE": str(Path(folder, "cache"))}
    output = subprocess.check_output(command, env=environment, cwd=folder, text=True)
    return json.loads(output.splitlines()[-1])


def run_size(rows: int, recbole_python: str | None) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        print(f"Generating and loading {rows:,} rows", file=sys.stderr)
        options = ["--recbole-python", recbole_python] if recbole_python else []
        run_step(sys.executable, "generate", folder, "--rows", str(rows), *options)
        result: dict[str, Any] = {"rows": rows}
        for name in ("first_load", "second_load"):
            result[name] = run_step(sys.executable, "ours", folder)
        if recbole_python:
            result["recbole"] = run_step(recbole_python, "recbole", folder)
            ratio = result["recbole"]["seconds"] / result["first_load"]["seconds"]
            result["times_faster_than_recbole"] = round(ratio, 2)
        return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=ROWS, help="rows of ratings.csv")
    parser.add_argument("--recbole-python", type=os.path.abspath, help="a Python with RecBole")
    parser.add_argument("--step", choices=["generate", "ours", "recbole"], help=argparse.SUPPRESS)
    parser.add_argument("--folder", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.step == "generate":
        generate(args.folder, args.rows, bool(args.recbole_python))
        print("{}")
    elif args.step:
        prepare = prepare_ours if args.step == "ours" else prepare_recbole
        print(json.dumps(measure(prepare(args.folder))))
    else:
        if args.rows < 400_000:
            parser.error("--rows must be 400000 or more")
        runs = [run_size(args.rows // part, None) for part in (4, 2)]
        runs.append(run_size(args.rows, args.recbole_python))
        half, full = runs[1]["first_load"], runs[2]["first_load"]
        growth = {key: round(full[key] / half[key], 2) for key in ("seconds", "peak_memory_mb")}
        machine = {"cores": os.cpu_count(), "platform": platform.platform()}
        print(json.dumps(machine | {"runs": runs, "growth_on_doubling": growth}, indent=1))


if __name__ == "__main__":
    main()
