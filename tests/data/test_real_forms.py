"""One small data set, in the forms that people really have it."""

import gzip

import pandas as pd
import pytest
from data.samples import pairs, table, triples

from lecf_bench.data.export import export
from lecf_bench.data.load import from_frames, load_dataset
from lecf_bench.data.settings import DataSettings
from lecf_bench.support.errors import InputError

LIKED = [(user, item) for user in range(20, 25) for item in range(6) if (user + item) % 3]
TRAIN, TEST = [p for n, p in enumerate(LIKED) if n % 4], LIKED[::4]
OTHERS = [(user, item) for user in range(20, 25) for item in range(6) if not (user + item) % 3]
FACTS = [(item, item % 2, 6 + item % 3) for item in range(6)]
LABELLED = [(*pair, 1) for pair in LIKED] + [(*pair, 0) for pair in OTHERS]
PLAIN = {"interactions.csv": table("user,item", LIKED)}
KG, NUMBERED = {"kg.csv": table("head,relation,tail", FACTS)}, table("", FACTS, " ")
KGCN = {"kg.txt": table("", FACTS, "\t")}
KGCN["item_index2entity_id.txt"] = table("", [(item, item) for item in range(6)], "\t")


def lists(rows):
    users = dict.fromkeys(user for user, _ in rows)
    return table("", [[user, *(i for u, i in rows if u == user)] for user in users], " ")


def as_text(rows):
    return {tuple(map(str, row)) for row in rows}


LISTS = {"train.txt": lists(TRAIN), "test.txt": lists(TEST)}
RECBOLE = {
    "a.kg": table("head_id:token,relation_id:token,tail_id:token", FACTS, "\t"),
    "a.link": table("item_id:token,entity_id:token", [(item, item) for item in range(6)], "\t"),
}
INTER = "user_id:token,item_id:token"
CLEAR = {
    "lists beside kg.txt": LISTS | {"kg.txt": NUMBERED},
    "labelled rows between spaces": {
        "train.txt": table("", [(*p, 1) for p in TRAIN] + [(*p, 0) for p in OTHERS], " "),
        "test.txt": table("", [(*p, 1) for p in TEST], " "),
        "kg_final.txt": NUMBERED,
    },
    "an empty validation file": RECBOLE
    | {
        f"a.{p}.inter": table(INTER, r, "\t")
        for p, r in (("train", TRAIN), ("valid", []), ("test", TEST))
    },
    "double colons": KGCN
    | {"ratings.dat": table("", [(u, i, 2 + 2 * x, 9) for u, i, x in LABELLED], "::")},
    "backslashes before quotes in Latin-1": KGCN
    | {
        "BX-Book-Ratings.csv": (
            table("User-ID,ISBN,Book-Rating", [(*p, 0) for p in LIKED], ";", "\r\n", True)
            + '"20";"é\\"x\\"";"5"\r\n'
        ).encode("latin-1")
    },
    "MovieLens with a graph": KG
    | {
        "ratings.csv": table("userId,movieId", LIKED),
        "links.csv": "movieId,imdbId,tmdbId\n1,2,3\n",
    },
    "a shop's names": KG
    | {"orders.csv": table("order,Customer ID,SKU", [("x", *p) for p in LIKED])},
}


@pytest.mark.parametrize("form", CLEAR)
def test_a_clear_form_needs_no_setting(form, load):
    data = load(CLEAR[form])
    assert (pairs(data), triples(data)) == (as_text(LIKED), as_text(FACTS))
    assert pairs(data, "test") == as_text(TEST) or not data.report["split"].startswith("given")


AMBIGUOUS = {
    "data.split=given": (
        LISTS | {"ratings_final.txt": table("", LABELLED, "\t"), "kg_final.txt": NUMBERED},
        {"split": "given"},
    ),
    "data.columns.relation=3": (
        LISTS | {"kg_final.txt": table("", [(h, t, r) for h, r, t in FACTS], " ")},
        {"columns": {"relation": 3}},
    ),
    "data.columns.user=1 data.columns.item=2": (
        KG | {"interactions.tsv": table("", [(*pair, 7) for pair in LIKED], "\t")},
        {"columns": {"user": 1, "item": 2}},
    ),
    "data.columns.label='kept'": (
        KG | {"interactions.csv": table("user,item,kept", LABELLED)},
        {"columns": {"label": "kept"}},
    ),
    "data.columns.user=NAME": (
        KG | {"interactions.csv": table("Kunde,Ware", LIKED)},
        {"columns": {"user": "Kunde", "item": "Ware"}},
    ),
    "data.encoding": (
        {name: text.encode("utf-16") for name, text in (PLAIN | KG).items()},
        {"encoding": "utf-16"},
    ),
    "data.columns.rating=3": (
        {
            "train.txt": table("", [(*pair, 5) for pair in TRAIN], " "),
            "test.txt": table("", [(*pair, 4) for pair in TEST], " "),
            "kg_final.txt": NUMBERED,
        },
        {"columns": {"user": 1, "item": 2, "rating": 3}},
    ),
}


@pytest.mark.parametrize("remedy", AMBIGUOUS)
def test_an_ambiguous_form_stops_and_names_the_setting_that_settles_it(remedy, load):
    files, settings = AMBIGUOUS[remedy]
    with pytest.raises(InputError, match=remedy):
        load(files)
    data = load(files, **settings)
    assert (pairs(data), triples(data)) == (as_text(LIKED), as_text(FACTS))
    assert "test.txt" not in files or pairs(data, "test") == as_text(TEST)


def test_numbers_as_tails_are_items_or_attributes_as_the_user_says(load):
    files = PLAIN | {"kg.csv": table("head,relation,tail", [(i, "genre", i % 2) for i in range(6)])}
    with pytest.raises(InputError, match=r"6 of 6 triples .*data\.tails=attributes"):
        load(files)
    assert load(files, tails="entities").n_entities == 6
    assert load(files, tails="attributes").entity_ids[6:] == ["genre: 0", "genre: 1"]
    assert load(files, rules=1).fingerprint == load(files, tails="entities").fingerprint


def test_a_no_break_space_is_a_space(load):
    rows = [(user, f"Film{' ' if user % 2 else chr(160)}{item}") for user, item in LIKED]
    assert load({"interactions.csv": table("user,item", rows)}).n_items == 6


@pytest.mark.parametrize("name", ["kg.nt", "kg.nt.gz"])
def test_n_triples(name, load):
    text = "# a comment\n" + "".join(f"<x:{h}> <x:r{r}> <x:{t}> .\n" for h, r, t in FACTS)
    content = (text + '<x:0> <x:name> "Zo\\u00EB . <b>"@fr .\n').encode()
    links = {"links.csv": table("item,entity", [(item, f"x:{item}") for item in range(6)])}
    data = load(PLAIN | links | {name: gzip.compress(content) if ".gz" in name else content})
    expected = {(f"x:{h}", f"x:r{r}", f"x:{t}") for h, r, t in FACTS}
    assert triples(data) == expected | {("x:0", "x:name", '"Zoë . <b>"@fr')}
    with pytest.raises(InputError, match=r"not N-Triples.*line 9"):
        load(PLAIN | links | {"kg.nt": text + "<x:0> <x:r0>\n<"})


ITEMS = [(i, f"Book {i}", "Ann | Bo" if i == 1 else "Ann", i % 2 or "") for i in (0, 1, 2, 9)]


def test_a_table_of_items_gives_the_graph_the_catalogue_and_the_titles(load, tmp_path):
    data = load(PLAIN | {"items.csv": table("sku,Name,author,shelf", ITEMS)})
    assert dict(zip(data.item_ids, data.titles, strict=True)) == {
        str(i): f"Book {i}" * (i not in (3, 4, 5)) for i in (0, 1, 2, 3, 4, 5, 9)
    }
    expected = {(item, "author", "author: Ann") for item in "0129"} | {
        ("1", "author", "author: Bo")
    }
    assert triples(data) == expected | {(item, "shelf", "shelf: 1") for item in "19"}
    frames = pd.DataFrame(LIKED, columns=["user", "item"])
    items = pd.DataFrame(ITEMS, columns=["id", "title", "author", "shelf"]).astype(str)
    assert from_frames(frames, items=items).fingerprint == data.fingerprint
    export(data, tmp_path / "copy")
    copy = load_dataset(DataSettings(str(tmp_path / "copy")))
    assert (copy.fingerprint, copy.titles) == (data.fingerprint, data.titles)


def test_a_table_of_items_adds_to_a_graph(load):
    links = {"links.csv": table("item,entity", [(item, f"e{item}") for item in range(6)])}
    kg = {"kg.csv": table("head,relation,tail", [(f"e{h}", r, f"e{t}") for h, r, t in FACTS])}
    items = {"items.csv": table("item,title,author,shelf", ITEMS)}
    for graph in (KG, kg | links):
        data = load(PLAIN | graph | items)
        assert (data.n_items, len(data.triples), data.n_relations) == (7, 6 + 7, 4)


def test_without_validation_the_whole_training_file_is_kept(load):
    data = load(LISTS, valid_ratio=0)
    assert (pairs(data, "train"), len(data.valid), len(data.triples)) == (as_text(TRAIN), 0, 0)


@pytest.mark.parametrize(
    ("form", "setting"),
    [("%d %b %Y", None), ("%d.%m.%Y", None), ("%B %d, %Y %H:%M", None), ("%d/%m/%Y", "%d/%m/%Y")],
)
def test_dates_and_cut_offs(form, setting, load):
    days = pd.date_range("2024-01-25", periods=len(LIKED))
    rows = [(*pair, day.strftime(form)) for pair, day in zip(LIKED, days, strict=True)]
    files = {"orders.csv": table("customer,sku,created_at", rows)}
    cuts = {"valid_from": "2024-02-04", "test_from": "2024-02-09"}
    data = load(files, split="time", date_format=setting, **cuts)
    found = [pairs(data, part) for part in ("train", "valid", "test")]
    assert found == [as_text(part) for part in (LIKED[:10], LIKED[10:15], LIKED[15:])]
    by_user = load(files, split="user-time", date_format=setting)
    assert pairs(by_user, "test") == as_text(LIKED[3::4])
