"""As much of a W&B server as an agent and its runs talk to, on loopback."""

import gzip
import json
import re
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROJECT = {"id": "p", "name": "p", "entity": {"id": "e", "name": "e"}}


class Server(ThreadingHTTPServer):
    """Hands out `points`, and stops each run in `pruned` once it has logged a validation."""

    def __init__(self, sweep_file, points, pruned):
        super().__init__(("127.0.0.1", 0), Handler)
        self.sweep_file, self.waiting, self.pruned = sweep_file, list(enumerate(points)), pruned
        self.rows, self.summaries, self.exit_codes = defaultdict(list), {}, {}

    def heartbeat(self, running):
        if running:
            due = [run for run in running if run in self.pruned and self.rows[run]]
            return [{"type": "stop", "run_id": run} for run in due]
        if not self.waiting:
            return [{"type": "exit"}]
        number, point = self.waiting.pop(0)
        args = {name: {"value": value} for name, value in point.items()}
        return [{"type": "run", "run_id": f"r{number}", "program": "lecf-bench", "args": args}]

    def answer(self, query, variables):
        if "agentHeartbeat" in query:
            commands = json.dumps(self.heartbeat(json.loads(variables["runState"])))
            return {"agentHeartbeat": {"agent": {"id": "a"}, "commands": commands}}
        if "createAgent" in query:
            return {"createAgent": {"agent": {"id": "a"}}}
        if "upsertBucket" in query:
            run = {"id": "b", "name": variables.get("name"), "config": "{}", "project": PROJECT}
            return {"upsertBucket": {"bucket": run, "inserted": True}}
        if re.search(r"sweep\(", query):
            sweep = {"id": "s", "name": "s", "config": self.sweep_file, "runs": {"edges": []}}
            return {"project": {"sweep": sweep}}
        if "createRunFiles" in query:
            return {"createRunFiles": {"runID": "b", "uploadHeaders": [], "files": []}}
        if "viewer" in query:
            return {"viewer": {"id": "v", "entity": "e", "username": "e", "teams": {"edges": []}}}
        return {}

    def stream(self, run, body):
        def lines(name):
            return map(json.loads, body.get("files", {}).get(name, {}).get("content", []))

        self.rows[run] += lines("wandb-history.jsonl")
        for summary in lines("wandb-summary.json"):
            self.summaries[run] = summary
        if body.get("complete"):
            self.exit_codes[run] = body.get("exitcode", 0)
        return {"exitcode": None, "limits": {}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.loads(gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content)
        if self.path.endswith("file_stream"):
            reply = self.server.stream(self.path.split("/")[-2], body)
        else:
            reply = {"data": self.server.answer(body["query"], body.get("variables") or {})}
        content = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass
