"""One small data set, written in every layout."""

import gzip
import io
import zipfile

import numpy as np
from data.samples import table

LIKED = [(user, item) for user in range(4) for item in (0, 1, 2, 10) if user != item]
FACTS = [(0, 0, 11), (1, 0, 11), (2, 1, 12), (10, 1, 12), (12, 0, 10**15)]
KG = table("", FACTS, " ")
LABELLED = [(*pair, 1) for pair in LIKED] + [(0, 0, 0), (1, 1, 0)]
RATED = [(user, item, 3 + 1.5 * label, 99) for user, item, label in LABELLED]
SELF = [(item, item) for item in (0, 1, 2, 10)]


def zipped(member, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("__MACOSX/._" + member.rpartition("/")[2], "junk")
        archive.writestr(member, content)
    return buffer.getvalue()


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def lists(rows):
    return "".join(
        f"{user} {' '.join(str(i) for u, i in rows if u == user)}\n" for user in range(5)
    )


def timed(rows):
    return table("", [(*pair, 1, 99) for pair in rows], "\t", "\r\n")


KGCN = {
    "kg.txt": table("", FACTS, "\t", "\r\n"),
    "item_index2entity_id.txt": table("", SELF, "\t", "\r\n"),
}
MOVIES = table("userId,movieId,rating,timestamp", [*RATED, (0, 77, 5, 99)])
RECBOLE = {
    "x.kg": table("head_id:token,relation_id:token,tail_id:token", FACTS, "\t"),
    "x.link": table("item_id:token,entity_id:token", SELF, "\t"),
}
INTER = "user_id:token,item_id:token"
POOLED = {
    "KGCN movie": KGCN | {"ratings.csv": MOVIES},
    "KGCN movie archive": KGCN | {"ml-20m.zip": zipped("ml-20m/ratings.csv", MOVIES)},
    "KGCN music": KGCN
    | {"user_artists.dat": table("userID,artistID,weight", [(*p, 2) for p in LIKED], "\t")},
    "KGCN text": {"kg_final.txt": KG, "ratings_final.txt": table("", LABELLED, "\t")},
    "KGCN array": {"kg_final.txt": KG, "ratings_final.npy": npy(LABELLED)},
    "RecBole": RECBOLE | {"x.inter": table(INTER, LIKED, "\t")},
}
TRAIN, VALID, TEST = LIKED[:8], LIKED[8:10], LIKED[10:]
GIVEN = {
    "KGAT": {"kg_final.txt": KG, "train.txt": lists(TRAIN + VALID), "test.txt": lists(TEST)},
    "KGAT archive": {
        "kg_final.txt.zip": zipped("some/where/kg_final.txt", KG),
        "train.txt": lists(TRAIN + VALID),
        "test.txt": lists(TEST),
    },
    "KGGLM": {
        "kg_final.txt": table("entity_head,relation,entity_tail", FACTS + FACTS, "\t"),
        "train.txt.gz": gzip.compress(timed(TRAIN).encode()),
        "valid.txt": timed(VALID),
        "test.txt": timed(TEST),
    },
    "RecBole split": RECBOLE
    | {
        f"x.{part}.inter": table(INTER, rows, "\t")
        for part, rows in {"train": TRAIN, "valid": VALID, "test": TEST}.items()
    },
    "tables": {
        "kg.tsv": table("head,relation,tail", FACTS, "\t"),
        "train.csv": table("user,item", TRAIN),
        "val.csv": table("user,item", VALID),
        "test.csv": table("user,item", TEST),
    },
}


def as_text(rows):
    return {tuple(map(str, row)) for row in rows}
