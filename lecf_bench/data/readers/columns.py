"""The columns that a table needs, and the names or numbers by which they are found."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from lecf_bench.data.roles import ABSENT, ALIASES, RARER_ALIASES, check_description
from lecf_bench.support.errors import InputError


def plain(name: str) -> str:
    """A column's name without case, punctuation, units and RecBole's types."""
    return re.sub(r":(token|float)\s*$|\(.*\)|[\W_]", "", name.lower())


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
    given: Mapping[str, str] = field(default_factory=dict)
    """From `data.columns`: a role's name in the header, or its number from 1."""
    encoding: str = "utf-8"
    swap: tuple[str, str] = ("", "")
    """A piece of the layout's own notation, and what stands for it in a plain table."""
    date_format: str | None = None
    doubts: bool = True
    """Refuse what may be misread. A run of format 1 opens its data without."""

    @property
    def places(self) -> dict[str, int]:
        """The columns that are given by number, counted from 0."""
        own = {role: self.given.get(role, "") for role in self.ids + self.numbers}
        return {role: int(text) - 1 for role, text in own.items() if text.isdecimal()}

    def described(self, columns: Mapping[str, str] | None, encoding: str) -> "Schema":
        """With what a user says about one table."""
        check_description(columns or {}, encoding, self.ids + self.numbers)
        given = {role: str(column) for role, column in (columns or {}).items()}
        return replace(self, given=given, encoding=encoding)

    def matches(self, role: str, header: list[str]) -> list[int]:
        """The columns that may hold `role`."""
        names, given = [*map(plain, header)], self.given.get(role)
        if role in self.places:
            return [self.places[role]] if self.places[role] < len(header) else []
        if given:
            exact = [n for n, name in enumerate(header) if name.strip() == given]
            return exact or [n for n, name in enumerate(names) if name and name == plain(given)]
        taken = {plain(name) for name in self.given.values()}
        for accepted in ((role,), ALIASES[role], RARER_ALIASES.get(role, ())):
            usual = (
                n for n, name in enumerate(names) if {name, name.removesuffix("id")} & {*accepted}
            )
            if found := [n for n in usual if names[n] not in taken]:
                return found
        return []

    def missing(self, header: list[str]) -> list[str]:
        named = [role for role in self.numbers if self.given.get(role, ABSENT) != ABSENT]
        return [role for role in (*self.ids, *named) if not self.matches(role, header)]

    def lacking(self, where: str, header: list[str]) -> InputError:
        roles = self.missing(header)
        missing = " or ".join(f"'{self.given.get(role, role)}'" for role in roles)
        return InputError(
            f"{where}: no column {missing} among {str(header)[:200]}. Give its name as "
            f"data.columns.{roles[0]}=NAME. For a table without a header, give numbers: "
            + " ".join(f"data.columns.{role}={n}" for n, role in enumerate(self.ids, 1))
        )

    def find(self, where: str, header: list[str]) -> dict[str, int]:
        """The position of each column that is present."""
        found: dict[str, int] = {}
        for role in self.ids + self.numbers:
            matches = self.matches(role, header)
            if len(matches) > 1:
                names = " and ".join(f"'{header[index]}'" for index in matches)
                raise InputError(
                    f"{where}: {names} could each be the {role}. Choose with data.columns.{role}."
                )
            if twin := [other for other, index in found.items() if [index] == matches]:
                raise InputError(f"{where}: data.columns makes one column {twin[0]} and {role}.")
            if matches:
                found[role] = matches[0]
        return found

    def header_for(self, width: int) -> list[str]:
        """Names for a table without any. Roles that have no number keep the layout's order."""
        numbered = {place: role for role, place in self.places.items()}
        rest = iter([role for role in self.unnamed if role not in self.places])
        return [numbered.get(n) or next(rest, f"column {n + 1}") for n in range(width)]
