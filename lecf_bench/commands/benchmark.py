import argparse
import shlex
from pathlib import Path

from lecf_bench.commands import accept_config, accept_workers, aligned


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", help="a registered name or a folder (default: demo)")
    parser.add_argument("--models", nargs="+", metavar="MODEL", help="default: all built-in ones")
    parser.add_argument("--seeds", type=int, default=3, help="run seeds 0 to N-1 (default: 3)")
    parser.add_argument("--splits", type=int, default=1, help="random splits, pooled in one row")
    parser.add_argument(
        "--out", type=Path, default="runs", help="runs go to OUT/DATA/MODEL/seedN (default: runs)"
    )
    parser.add_argument(
        "--force", action="store_true", help="replace runs of other settings, data or code"
    )
    parser.add_argument("--tune", action="store_true", help="tune each model first; print a table")
    parser.add_argument("--trials", type=int, help="for each model (default: its sweep file's, 20)")
    accept_workers(parser)
    accept_config(parser, "model.dim=32 trainer.max_epochs=5")


def run(args: argparse.Namespace) -> int:
    from lecf_bench.benchmark import benchmark
    from lecf_bench.evaluation.settings import HEADLINE

    models = [name for names in args.models or [] for name in names.split(",") if name]
    jobs = benchmark(
        args.data,
        models,
        args.seeds,
        splits=args.splits,
        out=args.out,
        files=args.config,
        overrides=args.overrides,
        force=args.force,
        tune=args.tune,
        trials=args.trials,
        storage=args.storage,
        workers=args.workers,
        wandb=args.wandb,
    )
    rows = [["model", "seed", "status", f"valid {HEADLINE}", f"test {HEADLINE}", ""]]
    for job in sorted(jobs, key=lambda job: job.model):
        splits = (job.record["valid"], job.record["test"]) if job.record else ({}, {})
        figures = [f"{split[HEADLINE]:.2%}" if split else "" for split in splits]
        seed = f"{job.seed}, split {job.split}" if args.splits > 1 else str(job.seed)
        rows.append([job.model, seed, job.status, *figures, job.error])
    print(aligned(rows))
    for split in dict.fromkeys(job.record["split"] for job in jobs if job.record):
        print(f"Split: {split}")
    finished = [job.folder for job in jobs if job.record and job.record["test"]]
    if finished and args.tune:
        from lecf_bench.reports.formats import markdown
        from lecf_bench.reports.leaderboard import leaderboards, select_runs

        print(f"\n{markdown(leaderboards(select_runs(finished)))}", end="")
    elif finished:
        folder = args.out / finished[0].relative_to(args.out).parts[0]
        print(f"For the table: lecf-bench leaderboard {shlex.quote(str(folder))}")
    return int(any(job.status == "failed" for job in jobs))
