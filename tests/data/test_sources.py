"""Downloads from a loopback server, and the real sets where LECF_BENCH_DATA holds them."""

import hashlib
import os
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from data.layout_samples import GIVEN, LIKED, POOLED, as_text
from data.samples import CLEAN, pairs

from lecf_bench.data import download
from lecf_bench.data.download import checksum, raw_folder
from lecf_bench.data.load import load_dataset
from lecf_bench.data.report import describe
from lecf_bench.data.settings import DataSettings
from lecf_bench.data.sources import COUNTS, SOURCES, Source
from lecf_bench.support.errors import InputError

FILES = {name: content.encode() for name, content in CLEAN.items()}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.lstrip("/")
        self.server.requests.append(name)
        if self.server.failures or name not in self.server.files:
            self.send_error(self.server.failures.pop() if self.server.failures else 404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(FILES[name])))
        self.end_headers()
        self.wfile.write(self.server.files[name])

    def log_message(self, *args):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Registers the set `shop`, which this server holds."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests, server.failures = dict(FILES), [], []
        monkeypatch.setattr(download, "PAUSES", (0, 0))
        files = {
            f"http://127.0.0.1:{server.server_port}/{name}": "sha256:"
            + hashlib.sha256(content).hexdigest()
            for name, content in FILES.items()
        }
        monkeypatch.setitem(SOURCES, "shop", Source(files, "Free to use.", {"users": 6}))
        monkeypatch.setenv("LECF_BENCH_DATA", str(tmp_path / "raw"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_files_are_downloaded_once(server, load, capsys):
    first, second = (load_dataset(DataSettings("shop")) for _ in range(2))
    assert first.fingerprint == second.fingerprint == load(CLEAN).fingerprint
    assert server.requests == list(FILES)
    assert describe(first)["published"] == {"users": 6}
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("served", "message"),
    [
        (FILES["kg.csv"].upper(), "kg.csv is damaged"),
        (FILES["kg.csv"][:20], "Cannot download|damaged"),
        (None, r"Put these files in .*raw.shop.*\n  http://127.0.0.1:\d+/kg.csv$"),
    ],
)
def test_a_failed_download_leaves_no_file(server, served, message):
    del server.files["kg.csv"]
    if served:
        server.files["kg.csv"] = served
    with pytest.raises(InputError, match=message):
        load_dataset(DataSettings("shop"))
    assert [path.name for path in raw_folder("shop").iterdir()] == ["interactions.csv"]


def test_a_busy_server_is_asked_again_and_its_status_is_given(server):
    for failures, status in (([403], 403), ([503] * 3, 503)):
        server.failures = failures
        with pytest.raises(InputError, match=f"HTTP status {status}"):
            load_dataset(DataSettings("shop"))
    assert len(server.requests) == 4
    server.failures = [429, 502]
    assert load_dataset(DataSettings("shop")).n_users


def test_an_edited_file_is_refused_and_left_alone(server):
    load_dataset(DataSettings("shop"))
    (raw_folder("shop") / "kg.csv").write_text("mine")
    with pytest.raises(InputError, match=r"kg\.csv is not the published file"):
        load_dataset(DataSettings("shop"))
    assert (raw_folder("shop") / "kg.csv").read_text() == "mine"


def test_blob_ids_are_those_of_git(tmp_path):
    (tmp_path / "file").write_bytes(b"hello\n")
    assert checksum(tmp_path / "file", "blob") == "ce013625030ba8dba906f756967f9e9ca394464a"


@pytest.mark.parametrize(
    ("name", "layout", "split"),
    [
        ("movie", "KGCN movie archive", "random"),
        ("yelp2018", "KGAT archive", "random"),
        ("amazon-book", "KGAT archive", "given"),
    ],
)
def test_large_sets_load_from_small_files_of_their_form(tmp_path, monkeypatch, name, layout, split):
    monkeypatch.setenv("LECF_BENCH_DATA", str(tmp_path))
    raw_folder(name).mkdir()
    files = {}
    for url in SOURCES[name].files:
        path = raw_folder(name) / url.rpartition("/")[2]
        content = (POOLED | GIVEN)[layout][path.name]
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        files[f"unused/{path.name}"] = "blob:" + checksum(path, "blob")
    monkeypatch.setitem(SOURCES, name, replace(SOURCES[name], files=files))
    data = load_dataset(DataSettings(name))
    assert pairs(data) == as_text(LIKED)
    assert data.report["split"].startswith(split)


@pytest.mark.parametrize(
    ("name", "counts", "fingerprint"),
    [
        ("book", [17_860, 14_967, 69_873, 77_903, 25, 151_500], "9cbe03d3faaa3c74"),
        ("music", [1_872, 3_846, 21_173, 9_366, 60, 15_518], "0c8f83788c9d977c"),
        ("ml-100k", [942, 1_598, 54_304, 34_628, 24, 91_631], "52e3540d670ce1ca"),
        ("ml-1m", [6_040, 2_983, 932_293, 13_754, 11, 193_089], "15bb1407322055ce"),
        ("lastfm", [1_872, 3_846, 21_173, 9_366, 60, 15_518], "df004ac0d3f2f420"),
        ("dbbook", [5_576, 2_680, 65_961, 8_762, 13, 134_223], "fa698853c7f4a03e"),
        ("yelp-hin", [16_239, 14_284, 198_397, 14_842, 2, 54_276], "9202bb22ea539043"),
    ],
)
def test_real_sets(name, counts, fingerprint):
    paths = [raw_folder(name) / url.rpartition("/")[2] for url in SOURCES[name].files]
    if "LECF_BENCH_DATA" not in os.environ or not all(path.exists() for path in paths):
        pytest.skip(f"LECF_BENCH_DATA does not hold {name}")
    report = describe(load_dataset(DataSettings(name)))
    assert [report["counts"][key] for key in COUNTS] == counts
    assert report["fingerprint"] == fingerprint
