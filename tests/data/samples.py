"""Small tables, and data sets turned back into their own ids."""

USERS = ["007", "7", "NA", "Zoë", "#1", "99999999999999999999999"]
ITEMS = ["a", "café", "null", "x, y", 'say "hi"']
RATINGS = [
    (user, item, str(1 + (3 * u + i) % 8 / 2), str(1000 + (7 * u + 11 * i) % 31))
    for u, user in enumerate(USERS)
    for i, item in enumerate(ITEMS)
]
TRIPLES = [(item, "genre", f"g{index % 2}") for index, item in enumerate(ITEMS)]


def table(header, rows, separator=",", end="\n", quote_all=False):
    def cell(value):
        value = str(value)
        needed = quote_all or separator in value or '"' in value
        return '"' + value.replace('"', '""') + '"' if needed else value

    rows = [header.split(","), *rows] if header else rows
    return "".join(separator.join(map(cell, row)) + end for row in rows)


HEADER = "user,item,rating,timestamp"
CLEAN = {
    "interactions.csv": table(HEADER, RATINGS),
    "kg.csv": table("head,relation,tail", TRIPLES),
}


def pairs(data, *parts):
    rows = (row for part in parts or ("train", "valid", "test") for row in getattr(data, part))
    return {(data.user_ids[user], data.item_ids[item]) for user, item in rows}


def triples(data):
    entities = data.entity_ids
    return {(entities[h], data.relation_ids[r], entities[t]) for h, r, t in data.triples}
