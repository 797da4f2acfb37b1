"""The failures that the command line reports in one line, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A file, name or setting is wrong. The command exits with status 2."""


class DivergedError(ArithmeticError):
    """A loss or a score is not finite. The command exits with status 1."""


def require(condition: bool, message: str) -> None:
    if not condition:
        raise InputError(message)


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """An error for a misspelt `name` that offers the nearest known one."""
    nearest = get_close_matches(name, list(known), n=1, cutoff=0)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return InputError(f"Unknown {kind} '{name}'.{hint}")
