import argparse
import json
import sys
from dataclasses import asdict

from lecf_bench.commands import accept_metrics, aligned


def add_arguments(parser: argparse.ArgumentParser) -> None:
    where = "a run, a folder of seeds, or shipped records such as book/lecf"
    parser.add_argument("a", metavar="DIR_A", help=where)
    parser.add_argument("b", metavar="DIR_B", help="the same, to compare it with")
    accept_metrics(parser)
    parser.add_argument("--json", action="store_true", help="print fractions, as JSON")


def run(args: argparse.Namespace) -> None:
    from lecf_bench.reports.comparison import compare
    from lecf_bench.reports.layout import split_in_words
    from lecf_bench.reports.users import what_is_covered

    result = compare(args.a, args.b, args.metrics)
    for warning in result.warnings:
        print(warning, file=sys.stderr)
    sides = {"a": result.a, "b": result.b}
    if args.json:
        tests = [
            {"metric": line.metric, "scope": line.scope, **asdict(line.test), "p_holm": line.p_holm}
            for line in result.lines
        ]
        names = {side: {"label": row.name, "seeds": row.seeds} for side, row in sides.items()}
        print(
            json.dumps(
                {**names, "covers": what_is_covered([*sides.values()]), "tests": tests}, indent=1
            )
        )
        return

    for side, row in sides.items():
        seeds = f"seed{'s' * (len(row.seeds) > 1)} {', '.join(map(str, row.seeds))}"
        print(f"{side.upper()}: {row.name} on {row.first['data']}, {seeds} ({getattr(args, side)})")
    print(split_in_words(result.a))
    rows = [["(%)", "on", "users", "A", "B", "A - B", "95% interval", "p", "Holm p"]]
    for line in result.lines:
        test = line.test
        rows.append(
            [
                line.metric,
                line.scope,
                str(test.users),
                f"{100 * test.a:.2f}",
                f"{100 * test.b:.2f}",
                f"{100 * test.difference:+.2f}",
                f"{100 * test.low:+.2f} to {100 * test.high:+.2f}",
                f"{test.p:.2g}",
                f"{line.p_holm:.2g}",
            ]
        )
    print(aligned(rows))
    print(what_is_covered([result.a, result.b]))
