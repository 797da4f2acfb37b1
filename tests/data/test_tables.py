"""Tables as people save them, and the errors for those that are broken."""

import csv
import gzip
import io
import random
import unicodedata

import pandas as pd
import pyarrow as pa
import pytest
from data.samples import CLEAN, HEADER, ITEMS, RATINGS, TRIPLES, USERS, pairs, table, triples

from lecf_bench.data.load import from_frames
from lecf_bench.data.readers import layouts, text
from lecf_bench.data.readers.reading import INTERACTIONS
from lecf_bench.data.readers.tables import read_table
from lecf_bench.data.settings import DataSettings
from lecf_bench.support.errors import InputError

TEXT = CLEAN["interactions.csv"]
KG = {"kg.csv": CLEAN["kg.csv"]}
SETTINGS = {"min_rating": 2.5, "split": "time"}
FRAME = pd.DataFrame(RATINGS, columns=HEADER.split(",")).astype({"rating": float, "timestamp": int})
KG_FRAME = pd.DataFrame(TRIPLES, columns=["head", "relation", "tail"])

FORMS = {
    "tabs": table(HEADER, RATINGS, "\t"),
    "pipes": table(HEADER, RATINGS, "|"),
    "spaces": table(HEADER, RATINGS, " "),
    "semicolons and decimal commas": table(HEADER, RATINGS, ";").replace(".", ","),
    "byte-order mark": "\ufeff" + TEXT,
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "mixed line ends": TEXT.replace("\n", "\r\n", 9),
    "no last line end": TEXT.rstrip(),
    "quotes": table(HEADER, RATINGS, quote_all=True),
    "spaces after commas": table(HEADER, RATINGS, ", "),
    "header spelling": table(" User ID,ITEM_id , Rating (1-5),Time", RATINGS),
    "aliases": table("customerId,movieId,stars,date", RATINGS),
    "reordered columns": table("timestamp,rating,item,user", [row[::-1] for row in RATINGS]),
    "extra columns": table(f",{HEADER},review", [(1, *row, "so,\nso") for row in RATINGS]),
    "trailing separators": TEXT.replace("\n", ",\n"),
    "empty rows": "\n" + TEXT.replace("\n", "\n\n,,,\n  \n,\n", 5) + "\n\n",
    "title": "Ratings by user and item\nExported, 2024\n\n" + TEXT,
    "title with a quote": '"Best of\n' + TEXT,
    "row order": table(HEADER, RATINGS[::-1]),
    "repeated rows": table(HEADER, RATINGS + RATINGS[:7]),
    "decomposed accents": unicodedata.normalize("NFD", TEXT),
    "dates": table(HEADER, [(*r[:3], f"2024-03-{int(r[3]) - 999:02}") for r in RATINGS]),
    "time zones": table(
        HEADER,
        [
            (*row[:3], f"2024-03-01T{10 + n % 5}:00:{int(row[3]) - 1000:02}+0{n % 5}:00")
            for n, row in enumerate(RATINGS)
        ],
    ),
}


@pytest.fixture
def expected(load):
    return load(CLEAN, **SETTINGS).fingerprint


def test_ids_stay_text(load):
    data = load(CLEAN, min_rating=2.5)
    assert data.user_ids == ["007", "7", "99999999999999999999999", "#1", "NA", "Zoë"]
    assert data.item_ids == sorted(ITEMS)
    assert pairs(data) == {(user, item) for user, item, r, _ in RATINGS if float(r) >= 2.5}
    assert triples(data) == set(TRIPLES)


@pytest.mark.parametrize("form", FORMS)
def test_form_gives_the_clean_data(load, expected, form):
    assert load(KG | {"interactions.csv": FORMS[form]}, **SETTINGS).fingerprint == expected


def test_compressed_and_parquet_give_the_clean_data(load, expected):
    for name, content in {
        "interactions.csv.gz": gzip.compress(TEXT.encode()),
        "Interactions.PARQUET": FRAME.to_parquet(),
    }.items():
        assert load(KG | {name: content}, **SETTINGS).fingerprint == expected


def test_frames_give_the_clean_data(expected):
    dated = FRAME.assign(timestamp=pd.to_datetime(FRAME.timestamp, unit="s", utc=True))
    for frame in (FRAME, dated, FRAME.astype({"user": "category"}), pa.table(FRAME)):
        data = from_frames(frame, KG_FRAME, settings=DataSettings(**SETTINGS))
        assert (data.name, data.fingerprint) == ("frames", expected)


def test_whole_numbers_in_frames_are_one_id_whatever_their_type():
    frame = pd.DataFrame(
        [(u, float(i)) for u in range(3) for i in (2, 10)], columns=["user", "item"]
    )
    kg = pd.DataFrame({"head": [2], "relation": [0], "tail": ["10"]})
    data = from_frames(frame, kg, settings=DataSettings(tails="entities"))
    assert data.item_ids == data.entity_ids == ["2", "10"]


def test_bad_frames_are_refused():
    holed = FRAME.assign(user=FRAME.user.mask(FRAME.index == 4))
    for message, arguments in {
        "'interactions', row 5: the user id is empty": (holed, KG_FRAME),
        "'kg': no column 'tail'": (FRAME, KG_FRAME[["head", "relation"]]),
        "Cannot read the frame 'interactions'": ("ratings.csv", KG_FRAME),
        "either interactions": (None, KG_FRAME),
    }.items():
        with pytest.raises(InputError, match=message):
            from_frames(*arguments)


TOP = "A title\n\nuser,item,rating,timestamp\n7,a,4,1\n\n,,,\n"
BROKEN = {
    "user,rating\n7,4\n": "line 1: no column 'item'",
    "7,a\n8,a\n": "line 1: no column 'user' or 'item'",
    "user,item,Item ID\n7,a,a\n": "line 1: 'item' and 'Item ID' could each be the item",
    "": "is empty",
    "user,item\n": "has no rows",
    TOP + " ,a,4,1\n": "line 7: the user id is empty",
    TOP + "8,a": "line 7: fewer than 4 fields. The file may be truncated",
    TOP + '8,"a': "line 7: the quotes",
    TOP + '8,"a,4,1\n9,a,4,1\n': "line 7: the quotes",
    TOP + '8,"a,4,1\n' + "9,a,4,1\n" * 30_000: "line 7: ",
    'user,item,review\n7,a,"so\nso"\n8,a\n': "line 4: fewer",
    'user,item,review\n7,a,"so\nso"\n8,,\n': "line 4: the item id is empty",
    TOP + "8,a,4,5,1\n": "line 7: more than 4 fields",
    TOP + "8,a,good,1\n": "line 7: the rating",
    TOP + "8,a,,1\n": "line 7: the rating",
    TOP + "8,a,inf,1\n": "line 7: the rating",
    TOP + '8,a,"4,500",1\n': "line 7: the rating",
    TOP + "8,a,4,01/02/2024\n": "line 7: the timestamp",
    TOP + "8,a,4,01-02-03\n": "line 7: the timestamp",
    TOP + HEADER + "\n": "line 7: the header appears again",
    "user,item,label\n7,a,1\n8,a,3\n": "line 3: the label",
    TEXT.encode("utf-16"): "line 1: this is not UTF-8",
    ("user,item\n" + "7,a\n" * 99 + "Zoë,a\n").encode("latin-1"): "line 101: this is not UTF-8",
    "user,item\n" + "7,a\n" * 99 + "8," + "a" * 200_000 + "\n": "line 101: longer than",
}


@pytest.mark.parametrize(("content", "message"), BROKEN.items(), ids=range(len(BROKEN)))
def test_error_names_file_and_line(load, content, message):
    with pytest.raises(InputError, match=f"interactions.csv,? {message}"):
        load(KG | {"interactions.csv": content}, split="time")


def test_line_breaks_in_quotes_survive_a_file_of_many_buffers(load):
    review = '"' + "5,a,7\n" * 40 + '"'
    content = "user,item,review\n" + "".join(f"{user},a,{review}\n" for user in range(40_000))
    data = load(KG | {"interactions.csv": content})
    assert data.report["rows"] == data.n_users == 40_000


@pytest.mark.parametrize("seed", range(20))
def test_a_damaged_table_is_refused_or_read_as_the_csv_module_reads_it(tmp_path, seed):
    rng, content = random.Random(seed), table(HEADER, RATINGS, quote_all=seed % 2)
    at = rng.randrange(content.index("\n") + 1, len(content))
    content = content[:at] + rng.choice(['"', ',"', ",", "\n", ""]) + content[at + 1 :]
    content = content[: rng.choice([None, None, at + 3])]
    (tmp_path / "table.csv").write_bytes(content.encode())
    try:
        ids = read_table(tmp_path / "table.csv", INTERACTIONS).ids
    except InputError as error:
        assert "table.csv, line " in str(error)
        return
    rows = [row for row in csv.reader(io.StringIO(content)) if "".join(row).strip()][1:]
    read = [[ids["user"].at(row), ids["item"].at(row)] for row in range(len(ids["user"]))]
    assert read == [[cell.strip() for cell in row[:2]] for row in rows]


def test_truncated_binary_files_are_refused(load):
    buffer = io.BytesIO()
    FRAME.to_csv(buffer, compression={"method": "zip", "archive_name": "interactions.csv"})
    for name, content in {
        "interactions.csv.gz": gzip.compress(TEXT.encode()),
        "interactions.csv.zip": buffer.getvalue(),
        "interactions.parquet": FRAME.to_parquet(),
    }.items():
        assert load(KG | {name: content}).n_users == len(USERS)
        with pytest.raises(InputError, match=name):
            load(KG | {name: content[:-12]})


def test_timestamps_matter_only_to_a_split_that_uses_them(load):
    odd = table(HEADER, [(*row[:3], "last week") for row in RATINGS])
    assert load(KG | {"interactions.csv": odd}).fingerprint == load(CLEAN).fingerprint


@pytest.mark.parametrize(
    ("module", "limit", "name"),
    [
        (layouts, "MAX_FILE_BYTES", "interactions.csv"),
        (text, "MAX_FILE_BYTES", "interactions.csv.gz"),
        (text, "MAX_ROWS", "interactions.csv"),
    ],
)
def test_size_limits(load, monkeypatch, module, limit, name):
    monkeypatch.setattr(module, limit, 1000)
    content = (TEXT + "7,a,4,1\n" * 2000).encode()
    with pytest.raises(InputError, match=f"{name} is too large: the limit is 1,000"):
        load(KG | {name: gzip.compress(content) if name.endswith("gz") else content})
