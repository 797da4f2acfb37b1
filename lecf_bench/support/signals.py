"""Ctrl-C that cannot get lost."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_interrupted = threading.Event()


@contextmanager
def handling(number: int, handler: Callable[[int, Any], None]) -> Iterator[None]:
    """Handle a signal within the block. Only the main thread can."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)


@contextmanager
def remembering_ctrl_c() -> Iterator[None]:
    """Python drops a KeyboardInterrupt that lands in a finaliser; `check_ctrl_c` raises it anew."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    def interrupt(*_: Any) -> None:
        _interrupted.set()
        raise KeyboardInterrupt

    try:
        with handling(signal.SIGINT, interrupt):
            yield
            check_ctrl_c()
    finally:
        forget_ctrl_c()


def check_ctrl_c() -> None:
    if _interrupted.is_set():
        raise KeyboardInterrupt


def forget_ctrl_c() -> None:
    _interrupted.clear()
