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
    whom = parser.add_mutually_exclusive_group()
    whom.add_argument("--user", nargs="+", action="extend", metavar="ID", help="default: all users")
    whom.add_argument(
        "--history", nargs="+", action="extend", metavar="ITEM", help="a new user's ids or titles"
    )
    whom.add_argument("--histories", type=Path, metavar="FILE", help="a table of (user, item)")
    parser.add_argument("--explain", action="store_true", help="give each item's reasons")
    parser.add_argument("--k", type=int, default=20, help="items per user (default: 20)")
    parser.add_argument(
        "--out",
        type=Path,
        help="a TSV file, or a .csv for a spreadsheet (default: stdout)",
    )
    parser.add_argument("--hide-test", action="store_true", help="leave out test items too")
    accept_trust(parser, "use an edited plug-in, or replace a protected --out")
    accept_overrides(parser, "data.columns.item=sku or data.encoding=cp1252 for --histories")


def run(args: argparse.Namespace) -> None:
    from lecf_bench.commands.test import open_run

    of_table = [key for key in args.overrides if key.startswith("data.columns.")]
    columns = {key.rpartition(".")[2]: args.overrides.pop(key) for key in of_table}
    table = {"columns": columns, "encoding": args.overrides.pop("data.encoding", None) or "utf-8"}
    run = open_run(args)
    code = getattr(sys.modules[type(run.model).__module__], "__file__", None)
    inputs = [*run.dataset.files, *filter(None, [code, args.histories])]
    check_out(args.out, args.force, map(Path, inputs))
    whom = {"history": args.history, "histories": args.histories, **table}
    rows = run.rows(args.user, explain=args.explain, k=args.k, hide_test=args.hide_test, **whom)
    separator = "," if args.out and args.out.suffix.lower() == ".csv" else "\t"
    if separator == ",":
        rows = ([spreadsheet_text(x) if isinstance(x, str) else x for x in row] for row in rows)

    def parts() -> Iterator[str]:
        yield delimited([run.columns(args.explain)], separator)
        while part := delimited(islice(rows, _ROWS_AT_ONCE), separator):
            yield part

    write_out(args.out, parts())
