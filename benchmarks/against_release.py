"""Whole commands, from start to exit, against an earlier commit. Run it in a git checkout.

Each case is MODEL/DATA. Both sides use their own defaults, take turns, and find their data built.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from statistics import fmean

ROOT = Path(__file__).parents[1]


class Side:
    def __init__(self, code: Path, scratch: Path) -> None:
        scratch.mkdir()
        self.scratch = scratch
        self.env = os.environ | {"PYTHONPATH": str(code), "LECF_BENCH_CACHE": str(scratch)}

    def seconds(self, *arguments: str, copies: int = 1) -> float:
        started, quiet = time.perf_counter(), subprocess.DEVNULL
        command = [sys.executable, *arguments]
        for process in [
            subprocess.Popen(command, cwd=self.scratch, env=self.env, stdout=quiet, stderr=quiet)
            for _ in range(copies)
        ]:
            if process.wait():
                raise SystemExit(f"This failed: {command}")
        return time.perf_counter() - started

    def run(self, model: str, data: str, seed: int, options: argparse.Namespace) -> list[float]:
        """Seconds, validation Recall@20 and epochs."""
        self.seconds("-m", "lecf_bench", "data", data)
        out = Path(tempfile.mkdtemp(dir=self.scratch))
        given = ["--data", data, "--seed", str(seed), "--out", str(out)]
        if not options.trials:
            seconds = self.seconds("-m", "lecf_bench", "fit", "--model", model, *given)
            record = json.loads((out / "result.json").read_text())
            return [seconds, 100 * record["valid"]["recall@20"], record["epochs"]]
        given += ["--trials", str(options.trials), *["threads=1"] * (options.workers > 1)]
        command = ["-m", "lecf_bench", "sweep", f"configs/sweeps/{model}.yaml", *given]
        seconds = self.seconds(*command, copies=options.workers)
        trials = [json.loads(path.read_text()) for path in out.glob("trials/*.json")]
        best = max(trial["value"] for trial in trials if trial["status"] == "finished")
        return [seconds, 100 * best, sum(trial["epochs"] for trial in trials)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", metavar="MODEL/DATA")
    parser.add_argument("--commit", default="61141c4", help="default: release 0.1.0")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], help="figures are their means")
    parser.add_argument("--trials", type=int, help="time a sweep of so many trials, not a fit")
    parser.add_argument("--workers", type=int, default=1, help="of a sweep, with a thread each")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        archive = subprocess.check_output(["git", "archive", options.commit], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(scratch / "code", filter="data")
        sides = Side(scratch / "code", scratch / "then"), Side(ROOT, scratch / "now")
        for side in sides:  # which compiles its modules
            side.run("pop", "demo", 0, argparse.Namespace(trials=None))
        imports = min(sides[1].seconds("-c", "import lightning") for _ in range(3))
        print(f"Importing Lightning takes {imports:.1f} s.\n")
        print(
            "| Model | Data | Then (s) | Now | Ratio | Recall@20 then | Now | Epochs then | Now |"
        )
        print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
        for model, data in (case.split("/") for case in options.cases):
            runs = [
                [side.run(model, data, seed, options) for side in sides] for seed in options.seeds
            ]
            print(model, data, runs, file=sys.stderr)
            then, now = ([*map(fmean, zip(*side, strict=True))] for side in zip(*runs, strict=True))
            times = f"{then[0]:.1f} | {now[0]:.1f} | {then[0] / now[0]:.2f}x"
            results = f"{then[1]:.2f} | {now[1]:.2f} | {then[2]:.0f} | {now[2]:.0f}"
            print(f"| {model} | {data} | {times} | {results} |", flush=True)


if __name__ == "__main__":
    main()
