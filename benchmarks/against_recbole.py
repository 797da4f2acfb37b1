"""Time an epoch and a full ranking under RecBole's trainer and under ours, in turn.

Both sides get the same split, model settings, batch size and threads. Each figure is the median
of the repeats that follow one warm-up. Prints JSON, then a Markdown table.
"""

import argparse
import json
import sys
from statistics import median
from typing import Any

import torch
from recbole_bridge import MATCHED, RecBole, matched, parser, recbole

from lecf_bench import KGDataModule, resolve
from lecf_bench.runs.training import Training
from lecf_bench.support import machine


def compare(
    name: str, data: KGDataModule, theirs: RecBole, options: argparse.Namespace
) -> dict[str, Any]:
    our_settings, settings = matched(name, 1e-3, options.batch_size)
    # RecBole's default ranks one user at a time. Its KGCN gathers a tree for each pair, and slows
    # down on large blocks; the others get blocks of scores as large as ours.
    settings["eval_batch_size"] = 1 << (15 if name.startswith("kg") else 23)
    theirs("start", model=MATCHED[name][0], settings=settings, threads=options.threads)
    budgets = [0] + [options.budget] * options.repeats
    runs = [[theirs(work, budget=budget) for work in ("epoch", "ranking")] for budget in budgets]

    trainer = {"max_epochs": len(runs), "check_val_every_n_epoch": 1, "enable_progress_bar": False}
    overrides = {"model": our_settings, "trainer": trainer, "patience": len(runs)}
    training = Training(resolve(name, overrides=overrides, shipped=False), data)
    training.run()

    row: dict[str, Any] = {"data": data.dataset.name, "model": name}
    for n, (work, key) in enumerate({"epoch": "seconds", "ranking": "evaluation_seconds"}.items()):
        slow = median(run[n]["seconds"] for run in runs[1:])
        ours = median(epoch[key] for epoch in training.monitor.history[1:])
        share = min(run[n]["share"] for run in runs[1:])
        row[work] = {"recbole": slow, "recbole_share": share, "ours": ours, "ratio": slow / ours}
    return row


def table(rows: list[dict[str, Any]]) -> str:
    def cells(figures: dict[str, float]) -> str:
        share = figures["recbole_share"]
        mark = f" (scaled from {100 * share:.2g}%)" if share < 1 else ""
        return f"{figures['recbole']:.3g}{mark} | {figures['ours']:.3g} | {figures['ratio']:.1f}x"

    return "\n".join(
        [
            "| Data | Model | RecBole s/epoch | Ours | Ratio | RecBole s/ranking | Ours | Ratio |",
            "|---|---|--:|--:|--:|--:|--:|--:|",
            *(
                f"| {r['data']} | {r['model']} | {cells(r['epoch'])} | {cells(r['ranking'])} |"
                for r in rows
            ),
        ]
    )


def main() -> None:
    arguments = parser(__doc__, ["book", "ml-1m"], torch.get_num_threads())
    arguments.add_argument("--repeats", type=int, default=3)
    arguments.add_argument(
        "--budget",
        type=float,
        default=2.5,
        help="seconds after which RecBole's pass is cut short and scaled; inf for never",
    )
    options = arguments.parse_args()
    torch.set_num_threads(options.threads)
    rows = []
    for source in options.data:
        data = KGDataModule(source)
        with recbole(options.recbole_python, data) as theirs:
            for name in options.models:
                rows.append(compare(name, data, theirs, options))
                print(table(rows).splitlines()[-1], file=sys.stderr)
    setup = {"hardware": machine.hardware(torch.device("cpu")), "versions": machine.versions()}
    print(json.dumps({**setup, "batch_size": options.batch_size, "rows": rows}), end="\n\n")
    print(table(rows))


if __name__ == "__main__":
    main()
