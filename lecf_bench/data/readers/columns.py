"""The columns that a table needs, and the names that headers give them."""

import re
from dataclasses import dataclass

from lecf_bench.support.errors import InputError

# A column named after its role, with or without "id", wins over these.
ALIASES = {
    "user": ("uid", "customer", "reviewer"),
    "item": ("iid", "movie", "artist", "book", "isbn", "product", "business", "asin"),
    "rating": ("ratings", "bookrating", "stars", "score", "overall"),
    "label": ("click", "clicked", "liked"),
    "timestamp": ("time", "datetime", "date", "ts"),
    "head": ("h", "entityhead", "headentity", "subject", "source"),
    "relation": ("r", "rel", "predicate"),
    "tail": ("t", "entitytail", "tailentity", "object", "target"),
    "entity": ("eid",),
}


def _matches(role: str, header: list[str]) -> list[int]:
    """The columns that may hold `role`, ignoring case, punctuation, units and RecBole types."""
    names = [re.sub(r":(token|float)\s*$|\(.*\)|[\W_]", "", name.lower()) for name in header]
    for accepted in ((role,), ALIASES[role]):
        found = [i for i, name in enumerate(names) if {name, name.removesuffix("id")} & {*accepted}]
        if found:
            return found
    return []


@dataclass(frozen=True)
class Schema:
    ids: tuple[str, ...]
    """Required columns of text."""
    numbers: tuple[str, ...] = ()
    """Optional columns of numbers."""
    unnamed: tuple[str, ...] = ()
    """The columns in order, for a layout whose files may have no header."""
    numeric: bool = False
    """Whether the layout allows only whole numbers as ids."""

    def missing(self, header: list[str]) -> list[str]:
        return [role for role in self.ids if not _matches(role, header)]

    def lacking(self, where: str, header: list[str]) -> InputError:
        missing = " or ".join(f"'{role}'" for role in self.missing(header))
        return InputError(
            f"{where}: no column {missing} among {str(header)[:200]}. "
            f"The table needs a header that names {', '.join(self.ids)}."
        )

    def find(self, where: str, header: list[str]) -> dict[str, int]:
        """The position of each column that is present."""
        found = {}
        for role in self.ids + self.numbers:
            matches = _matches(role, header)
            if len(matches) > 1:
                names = " and ".join(f"'{header[index]}'" for index in matches)
                raise InputError(f"{where}: {names} could each be the {role}. Rename all but one.")
            if matches:
                found[role] = matches[0]
        return found
