"""The KGAT, KGCN, KGGLM and RecBole layouts load as they are."""

import pytest
from data.layout_samples import (
    FACTS,
    GIVEN,
    KG,
    LABELLED,
    LIKED,
    POOLED,
    TEST,
    TRAIN,
    VALID,
    as_text,
    lists,
    npy,
)
from data.samples import CLEAN, pairs, triples

from lecf_bench.data.load import load_dataset
from lecf_bench.data.settings import DataSettings
from lecf_bench.support.errors import InputError


@pytest.mark.parametrize("layout", POOLED | GIVEN)
def test_every_layout_gives_the_same_data(load, layout):
    data = load((POOLED | GIVEN)[layout], split="random")
    assert (pairs(data), triples(data)) == (as_text(LIKED), as_text(FACTS))
    assert data.entity_ids == ["0", "1", "2", "10", "11", "12", str(10**15)]
    assert data.fingerprint == load(POOLED["RecBole"]).fingerprint


@pytest.mark.parametrize("layout", GIVEN)
def test_a_given_split_is_kept(load, layout):
    data = load(GIVEN[layout])
    assert pairs(data, "test") == as_text(TEST)
    assert pairs(data, "train", "valid") == as_text(TRAIN + VALID)
    assert len(data.valid) == 2
    assert layout.startswith("KGAT") or pairs(data, "valid") == as_text(VALID)


def test_overlapping_splits_name_both_lines(load):
    files = GIVEN["KGAT"] | {"test.txt": lists([*TEST, (1, 2)])}
    message = r"user '1' and item '2' are in .*train.txt, line 2 and in .*test.txt, line 2"
    with pytest.raises(InputError, match=message):
        load(files)
    assert pairs(load(files, split="random")) == as_text(LIKED)


class Tripwire:
    def __reduce__(self):
        return pytest.fail, ("The file was unpickled.",)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "has no interactions.csv"),
        ({"notes.txt": ""}, "has no interactions.csv .* It holds notes.txt"),
        (CLEAN | {"kg.tsv": ""}, "kg.csv and kg.tsv"),
        (CLEAN | {"train.csv": ""}, "both interactions.csv and train.csv"),
        ({"train.csv": ""}, "without a test file"),
        (GIVEN["KGAT"] | {"test.txt": "0 1\n1 x\n"}, "test.txt, line 2"),
        (GIVEN["KGAT"] | {"kg_final.txt": "a b c\n" + KG}, "kg_final.txt, line 1"),
        (GIVEN["KGAT"] | {"kg_final.txt": KG + "1 0"}, "kg_final.txt, line 6: fewer"),
        (POOLED["KGCN array"] | {"ratings_final.npy": npy(LABELLED)[:-8]}, "truncated"),
        (POOLED["KGCN array"] | {"ratings_final.npy": b""}, "truncated"),
        (POOLED["KGCN array"] | {"ratings_final.npy": npy([Tripwire()])}, "not an array of num"),
        (POOLED["KGCN array"] | {"ratings_final.npy": npy(LIKED)}, "user, item and label"),
    ],
)
def test_broken_folders_are_refused(load, files, message):
    with pytest.raises(InputError, match=message):
        load(files)


def test_wrong_names_are_explained(tmp_path):
    for name, message in {
        "boook": "Did you mean 'book'",
        str(tmp_path / "absent"): "does not exist",
        __file__: "is a file",
    }.items():
        with pytest.raises(InputError, match=message):
            load_dataset(DataSettings(name))
