import argparse
from importlib import import_module
from pathlib import Path
from typing import Any

from lecf_bench.commands import accept_overrides, aligned
from lecf_bench.studies import STUDIES
from lecf_bench.support.files import replacing, write_columns


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--data", default="demo", help="a name or a folder (default: demo)")
    parser.add_argument("--models", nargs="+", default=[], help="instead of the study's own")
    parser.add_argument("--seeds", type=int, default=3, help="seeds 0 to N-1 (default: 3)")
    parser.add_argument(
        "--runs", type=Path, default="runs", help="where runs are found or made (default: runs)"
    )
    parser.add_argument(
        "--out", type=Path, default="studies", help="writes OUT/DATA/STUDY.tsv and .png"
    )
    parser.add_argument(
        "--force", action="store_true", help="replace runs of other settings, data or code"
    )
    accept_overrides(parser, "trainer.max_epochs=20")


def run(args: argparse.Namespace) -> None:
    from lecf_bench.studies.shared.setup import Setup
    from lecf_bench.support.workers import folder_name, say

    study = import_module(f"lecf_bench.studies.{args.study}")
    setup = Setup(args.data, args.models, args.seeds, args.runs, args.overrides, args.force)
    rows = study.measure(setup)
    name = Path(args.data).resolve().name
    stem = args.out / folder_name(name) / args.study
    cells = {key: [_text(row[key]) for row in rows] for key in rows[0]}
    write_columns(stem.with_suffix(".tsv"), cells)
    figure = study.draw(rows)
    figure.suptitle(f"{args.study.capitalize()} on {name}", parse_math=False)
    with replacing(stem.with_suffix(".png")) as file:
        figure.savefig(file, format="png")
    print(aligned([list(cells), *zip(*cells.values(), strict=True)]))
    say(f"Saved {stem}.tsv and {stem}.png")


def _text(value: Any) -> str:
    return "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
