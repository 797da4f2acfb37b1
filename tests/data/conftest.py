import pytest

from lecf_bench.data.load import load_dataset
from lecf_bench.data.settings import DataSettings


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LECF_BENCH_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def load(tmp_path):
    """Write files, given as text or bytes, to a new folder and load it."""
    folders = []

    def load(files, **settings):
        folder = tmp_path / f"set[{len(folders)}]"  # Brackets would match nothing as a glob.
        folder.mkdir()
        folders.append(folder)
        for name, content in files.items():
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_dataset(DataSettings(str(folder), **settings))

    return load
