"""The roles that a table's columns can have, and their usual names."""

from collections.abc import Collection, Mapping

from lecf_bench.support.errors import require, unknown

# A column named after its role, with or without "id", wins over these, and these over the next.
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
    "title": ("name",),
    "rank": ("position",),
    "score": ("prediction",),
}
RARER_ALIASES = {
    "user": ("client", "member", "buyer", "visitor", "account", "customerno", "customernumber"),
    "item": ("sku", "article", "stockcode", "productcode", "itemcode", "track", "song", "game"),
    "timestamp": ("createdat", "orderedat", "purchasedat", "orderdate", "invoicedate", "eventtime"),
    "title": ("productname", "itemname", "producttitle"),
}
ABSENT = "none"
"""As the value of `data.columns.ROLE`: no column has this role."""


def check_description(columns: Mapping[str, str], encoding: str, roles: Collection[str]) -> None:
    for role, column in columns.items():
        if role not in roles:
            raise unknown("role of a column,", role, roles)
        require(
            bool(str(column).strip("0")), f"The {role} column needs a name, or a number from 1."
        )
    try:
        "a".encode(encoding)
    except LookupError:
        raise unknown("encoding", encoding, ["cp1252", "utf-16"]) from None
