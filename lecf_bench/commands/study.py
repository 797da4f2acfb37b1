import argparse
from importlib import import_module
from pathlib import Path
from typing import Any

from lecf_bench.commands import accept_config, aligned
from lecf_bench.studies import STUDIES
from lecf_bench.support.errors import require
from lecf_bench.support.files import replacing, write_columns

_ROWS_TO_PRINT = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--data", default="demo", help="a name or a folder (default: demo)")
    parser.add_argument("--models", nargs="+", default=[], help="names, or labels of runs")
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="KEY=A,B,C",
        help="for sensitivity; up to two",
    )
    parser.add_argument("--seeds", type=int, default=3, help="seeds 0 to N-1 (default: 3)")
    parser.add_argument(
        "--runs", type=Path, default="runs", help="where runs are found or made (default: runs)"
    )
    parser.add_argument(
        "--out", type=Path, default="studies", help="writes OUT/DATA/STUDY.tsv, .png and .pdf"
    )
    parser.add_argument(
        "--force", action="store_true", help="replace runs of other settings, data or code"
    )
    accept_config(parser, "trainer.max_epochs=20")


def run(args: argparse.Namespace) -> None:
    from matplotlib import rc_context

    from lecf_bench.studies.shared.setup import Setup
    from lecf_bench.support.workers import folder_name, say

    require(args.study == "sensitivity" or not args.vary, "--vary goes with the study sensitivity.")
    study = import_module(f"lecf_bench.studies.{args.study.replace('-', '_')}")
    given = args.overrides, args.force, args.config, args.vary
    setup = Setup(args.data, args.models, args.seeds, args.runs, *given)
    rows, name = study.measure(setup), setup.dataset.name
    stem = args.out / folder_name(name) / args.study
    cells = {key: [_text(row[key]) for row in rows] for key in rows[0]}
    write_columns(stem.with_suffix(".tsv"), cells)
    figure, splits = study.draw(rows), [f"Split: {split}" for split in setup.splits]
    title = f"{args.study.capitalize()} on {name}"
    figure.suptitle(
        "\n".join([title, *splits * (len(splits) == 1)]), parse_math=False, size="medium"
    )
    for kind in ("png", "pdf"):
        with replacing(stem.with_suffix(f".{kind}")) as file, rc_context({"pdf.fonttype": 42}):
            figure.savefig(file, format=kind)
    if len(rows) <= _ROWS_TO_PRINT:
        print(aligned([list(cells), *zip(*cells.values(), strict=True)]), *splits, sep="\n")
    say(f"Saved {stem}.tsv, .png and .pdf")


def _text(value: Any) -> str:
    return "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
