"""Checkpoints that are replaced atomically and open with `weights_only=True`."""

import io
import pickle
import zipfile
from pathlib import Path
from typing import Any

import torch
from lightning.pytorch.plugins import TorchCheckpointIO

from lecf_bench.modeling.registry import code_in_format_1, code_of
from lecf_bench.support.errors import InputError, require
from lecf_bench.support.files import replacing
from lecf_bench.support.stored import FORMAT, check_format


class Checkpoints(TorchCheckpointIO):
    """Stamps each checkpoint with its model and data, and opens only those that match."""

    def __init__(self, model: str, fingerprint: str) -> None:
        super().__init__()
        self.stamp = {"format": FORMAT, "model": model, "fingerprint": fingerprint}
        self.code = code_of(model)
        self.opened: dict[Path, dict[str, Any]] = {}
        """Checkpoints that were read ahead, and that Lightning is about to ask for."""

    def save_checkpoint(
        self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None
    ) -> None:
        content = io.BytesIO()  # written straight to a file, a full disk would lose its errno
        torch.save({**checkpoint, **self.stamp, "code": self.code}, content)
        with replacing(Path(path)) as file:
            file.write(content.getbuffer())

    def load_checkpoint(self, path: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        if Path(path) in self.opened:
            return self.opened.pop(Path(path))
        require(Path(path).is_file(), f"There is no checkpoint at {path}.")
        try:
            with zipfile.ZipFile(path) as archive:
                if archive.testzip():
                    raise zipfile.BadZipFile("checksum")
            checkpoint = torch.load(path, map_location="cpu", weights_only=True)
        except (zipfile.BadZipFile, RuntimeError, pickle.UnpicklingError) as error:
            raise InputError(
                f"{path} is truncated, damaged or not a checkpoint. Restore it, or train again."
            ) from error
        check_format(checkpoint, path)
        if checkpoint["format"] == 1:
            checkpoint["code"] = code_in_format_1(checkpoint["model"])
            checkpoint["state_dict"].pop("unused", None)  # closed-form models had this dummy
        for key, what in (("fingerprint", "other data"), ("model", "another model")):
            require(
                checkpoint[key] == self.stamp[key],
                f"{path} comes from {what}: its {key} is {checkpoint[key]}, "
                f"but this run's is {self.stamp[key]}.",
            )
        return checkpoint
