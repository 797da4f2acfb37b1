import argparse
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from lecf_bench.commands import accept_overrides, accept_trust
from lecf_bench.commands.output import check_out, write_out
from lecf_bench.support.files import delimited, spreadsheet_text

_ROWS_AT_ONCE = 2**14


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the run's folder")
    parser.add_argument("--k", type=int, default=20, help="items per user (default: 20)")
    parser.add_argument(
        "--out",
        type=Path,
        help="a TSV file, or a .csv for a spreadsheet (default: stdout)",
    )
    parser.add_argument("--hide-test", action="store_true", help="leave out test items too")
    accept_trust(parser, "use an edited plug-in, or replace a protected --out")
    accept_overrides(parser, "trainer.accelerator=gpu")


def run(args: argparse.Namespace) -> None:
    from lecf_bench.commands.test import open_run
    from lecf_bench.runs.recommendations import recommend

    model, data = open_run(args)
    code = getattr(sys.modules[type(model).__module__], "__file__", None)
    check_out(args.out, args.force, map(Path, [*data.dataset.files, *filter(None, [code])]))
    rows, separator = recommend(model, data, args.k, args.hide_test), "\t"
    if args.out and args.out.suffix.lower() == ".csv":
        text, separator = spreadsheet_text, ","
        rows = ((text(user), rank, text(item), score) for user, rank, item, score in rows)

    def parts() -> Iterator[str]:
        yield delimited([("user", "rank", "item", "score")], separator)
        while part := delimited(islice(rows, _ROWS_AT_ONCE), separator):
            yield part

    write_out(args.out, parts())
