"""A whole sweep through the real `wandb agent`."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from wandb_server import Server

SWEEP = """
command: ["${env}", "${program}", fit, --model, "mine:Model", "${args_no_hyphens}"]
"""
# The agent's own command line. It polls more often, and its patience is one failure, not three.
AGENT = """
from wandb import wandb_agent
from wandb.cli.cli import cli
wandb_agent.Agent.POLL_INTERVAL, wandb_agent.Agent.FLAPPING_MAX_FAILURES = 0.1, 1
wandb_agent.Agent.FLAPPING_MAX_SECONDS = 1000
cli(["agent", "e/p/s"])
"""


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_the_agent_goes_on_after_pruning_and_divergence(plug_in, tmp_path):
    plug_in("""
    def loss(self, batch, usual=loss):
        self.log("rows", float(len(batch.rows)))
        return usual(self, batch)
    """)
    endless = {"trainer.max_epochs": 10**6, "patience": 10**6}
    points = [endless, {"model.lr": 1e30}, {"trainer.max_epochs": 4}]
    with Server(SWEEP, points, pruned={"r0"}) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings = {
            "BASE_URL": f"http://127.0.0.1:{server.server_port}",
            "API_KEY": "0" * 40,
            "MODE": "online",
            "ERROR_REPORTING": "false",
            "X_FILE_STREAM_TRANSMIT_INTERVAL": "0.2",
            "X_DISABLE_STATS": "true",
            "X_DISABLE_META": "true",
            **dict.fromkeys(("DIR", "CACHE_DIR", "CONFIG_DIR", "DATA_DIR"), str(tmp_path)),
        }
        env = os.environ | {f"WANDB_{name}": value for name, value in settings.items()}
        env |= {"HOME": str(tmp_path), "PATH": f"{Path(sys.executable).parent}:{env['PATH']}"}
        subprocess.run(
            [sys.executable, "-c", AGENT], cwd=tmp_path, env=env, timeout=240, check=True
        )
        server.shutdown()

    assert server.exit_codes == {"r0": 0, "r1": 0, "r2": 0}
    pruned, diverged, finished = (server.summaries[f"r{n}"] for n in range(3))
    assert [s["status"] for s in (pruned, diverged, finished)] == ["pruned", "diverged", "finished"]
    assert pruned["valid/best_recall@20"] > 0 == diverged["valid/best_recall@20"]
    assert [row["rows"] for row in server.rows["r2"]] == [1800] * 4
    assert not (tmp_path / "runs").exists()
