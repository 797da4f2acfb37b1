"""Filters, links and splits, against plain Python on random data."""

import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from data.samples import CLEAN, pairs, table, triples

from lecf_bench.data import build
from lecf_bench.data.load import from_frames, load_dataset
from lecf_bench.data.report import describe
from lecf_bench.data.settings import DataSettings
from lecf_bench.support.errors import InputError

SEEDS = range(3)


def sample(seed):
    rng = random.Random(seed)
    times = rng.sample(range(10**6), 400)
    rows = [
        (f"u{int(rng.random() ** 3 * 60)}", f"n{rng.randrange(30)}", rng.randint(1, 5), time)
        for time in times
    ]
    facts = [(f"n{rng.randrange(150)}", rng.choice("rst"), f"n{rng.randrange(150)}") for _ in times]
    return rows, facts[:180]


def make(rows, facts, links=None, **settings):
    return from_frames(
        pd.DataFrame(rows, columns=["user", "item", "rating", "timestamp"]),
        pd.DataFrame(facts, columns=["head", "relation", "tail"]),
        links and pd.DataFrame(links, columns=["item", "entity"]),
        settings=DataSettings(**settings),
    )


def first_times(rows):
    return {row[:2]: row[3] for row in sorted(rows, key=lambda row: -row[3])}


@pytest.mark.parametrize("seed", SEEDS)
def test_threshold_and_cores(seed):
    rows, facts = sample(seed)
    expected = {row[:2] for row in rows if row[2] >= 2}
    for _ in rows:
        count = Counter(name for pair in expected for name in pair)
        expected = {(u, i) for u, i in expected if count[u] >= 4 and count[i] >= 5}
    data = make(rows, facts, min_rating=2, user_core=4, item_core=5)
    assert pairs(data) == expected
    assert (set(data.user_ids), set(data.item_ids)) == tuple(map(set, zip(*expected, strict=True)))
    assert sum(data.report["dropped_rows"].values()) == len(rows) - len(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_entity_core(seed):
    rows, facts = sample(seed)
    items, expected = {row[1] for row in rows}, set(facts)
    for _ in facts:
        count = Counter(node for h, _, t in expected for node in {h, t})
        expected = {f for f in expected if all(n in items or count[n] >= 2 for n in f[::2])}
    data = make(rows, facts, entity_core=2)
    assert triples(data) == expected != set(facts)
    assert set(data.entity_ids) == items | {node for fact in expected for node in fact[::2]}


@pytest.mark.parametrize("hops", [1, 2, 3])
def test_hops(hops):
    rows, facts = sample(hops)
    reached = {row[1] for row in rows}
    for _ in range(hops):
        expected = {fact for fact in facts if reached & {*fact[::2]}}
        reached |= {node for fact in expected for node in fact[::2]}
    assert triples(make(rows, facts, hops=hops)) == expected != set(facts)


def test_items_take_over_the_triples_of_their_entities():
    rows = [(user, item, 5, 0) for user in "xyz" for item in "abcde"]
    links = [("a", "A"), ("b", "A"), ("c", "C1"), ("c", "C2"), ("d", "gone"), ("unrated", "U")]
    facts = [("A", "r", "C1"), ("C2", "r", "e"), ("U", "r", "A")]
    data = make(rows, facts, links)
    assert data.item_ids == [*"abcde", "unrated"]
    assert triples(data) == {
        ("item:a", "r", "item:c"),
        ("item:b", "r", "item:c"),
        ("item:c", "r", "e"),  # Given links, the entity 'e' is not the item 'e'.
        ("U", "r", "item:a"),
        ("U", "r", "item:b"),
    }
    kinds = ("without_entity", "with_several_entities", "sharing_an_entity")
    assert [describe(data)[f"items_{kind}"] for kind in kinds] == [2, 1, 2]
    assert "e" not in make(rows, facts, links, linked_only=True).item_ids


@pytest.mark.parametrize(
    ("column", "values", "kept", "rule"),
    [
        ("rating", "1 5", 10, "any rating (ratings run from 1 to 5; data.min_rating"),
        ("rating", "0 1", 5, "a rating of 1 or more"),
        ("label", "-1 1", 5, "a label of 1"),
        ("clicked", "FALSE TRUE", 5, "a label of 1"),
        ("weight", "2 3", 10, "no rating or label column"),
    ],
)
def test_report_says_how_rows_became_positives(load, caplog, column, values, kept, rule):
    rows = [(user, "a", values.split()[user % 2]) for user in range(10)]
    data = load(CLEAN | {"interactions.csv": table(f"user,item,{column}", rows)})
    assert len(pairs(data)) == kept
    assert rule in data.report["positives_rule"]
    assert (rule in caplog.text) == rule.startswith("any rating")


@pytest.mark.parametrize("split", ["random", "user", "leave-one-out", "time"])
def test_splits_partition_the_positives_whatever_the_row_order(split):
    rows, facts = sample(0)
    data = make(rows, facts, split=split)
    assert pairs(data) == {row[:2] for row in rows}
    assert len(data.train) + len(data.valid) + len(data.test) == len(pairs(data))
    for array in (data.train, data.valid, data.test, data.triples):
        assert array.dtype == np.int64
        assert np.array_equal(array, np.unique(array, axis=0))
    assert make(rows[::-1], facts[::-1], split=split).fingerprint == data.fingerprint


def test_random_split_follows_ratios_and_seed():
    one, other = (
        load_dataset(DataSettings(split_seed=seed, valid_ratio=0.1, test_ratio=0.3))
        for seed in (0, 1)
    )
    assert [len(one.train), len(one.valid), len(one.test)] == [3600, 600, 1800]
    assert (one.user_ids, one.item_ids, pairs(one)) == (
        other.user_ids,
        other.item_ids,
        pairs(other),
    )
    assert len(pairs(one, "test") & pairs(other, "test")) / 1800 == pytest.approx(0.3, abs=0.04)


def test_per_user_split():
    data = make(*sample(1), split="user")
    parts = [Counter(part[:, 0]) for part in (data.train, data.valid, data.test)]
    for user in range(data.n_users):
        train, valid, test = (part[user] for part in parts)
        assert train >= 1
        assert valid == test == round((train + valid + test) / 5)


def test_leave_one_out_holds_out_the_latest():
    rows, facts = sample(2)
    data, times = make(rows, facts, split="leave-one-out"), first_times(rows)
    histories = [sorted((p for p in times if p[0] == u), key=times.get) for u in data.user_ids]
    assert pairs(data, "test") == {history[-1] for history in histories if len(history) > 1}
    assert pairs(data, "valid") == {history[-2] for history in histories if len(history) > 2}


def test_time_split_never_trains_on_the_future():
    rows, facts = sample(3)
    data, times = make(rows, facts, split="time"), first_times(rows)
    parts = [[times[pair] for pair in pairs(data, part)] for part in ("train", "valid", "test")]
    assert all(max(early) < min(late) for early, late in pairwise(parts))
    assert len(data.test) == round(len(times) / 5)


def test_drop_train_is_nested_and_keeps_the_evaluated_users():
    sets = [load_dataset(DataSettings(drop_train=share)) for share in (0, 0.25, 0.5, 1)]
    users = set(sets[0].train[:, 0])
    assert [len(data.train) for data in sets] == [3600, 2700, 1800, len(users)]
    for full, thin in pairwise(sets):
        assert pairs(thin, "train") < pairs(full, "train")
        assert set(thin.train[:, 0]) == users
        assert pairs(thin, "valid", "test") == pairs(full, "valid", "test")


def test_fingerprint_covers_data_split_and_protocol(monkeypatch):
    rows, facts = sample(0)
    sets = [make(rows, facts), make(rows, facts[1:]), make(rows, facts, split_seed=1)]
    sets.append(make([(f"v{row[0]}", *row[1:]) for row in rows], facts))
    monkeypatch.setattr(build, "PROTOCOL_VERSION", build.PROTOCOL_VERSION + 1)
    sets.append(make(rows, facts))
    assert len({data.fingerprint for data in sets}) == len(sets)


UNRATED = {"interactions.csv": table("user,item", [(user, "a") for user in range(9)])}


@pytest.mark.parametrize(
    ("files", "settings", "message"),
    [
        ({}, {"min_rating": 6}, "Lower data.min_rating"),
        ({}, {"user_core": 6}, "data.user_core=6 .* leave none"),
        ({}, {"entity_core": 6}, "data.entity_core=6 leaves no triple"),
        ({}, {"split": "given"}, "comes without a split"),
        ({}, {"users": 9}, "demo set only"),
        ({}, {"split": "tiem"}, "Did you mean 'time'"),
        ({}, {"test_ratio": 0.8}, "sum below 1"),
        ({}, {"hops": 0}, "data.hops"),
        (UNRATED, {"min_rating": 4}, "no column 'rating'"),
        (UNRATED, {"split": "time"}, "no column 'timestamp'"),
        (UNRATED, {"split": "user"}, "valid split .* is empty"),
        ({"kg.csv": "head,relation,tail\nx,r,y\n"}, {}, "kg.csv shares no id .* 'links'"),
        ({"links.csv": "item,entity\nx,g0\n"}, {}, "kg.csv shares no id .*links.csv"),
    ],
)
def test_impossible_requests_are_refused(load, files, settings, message):
    with pytest.raises(InputError, match=message):
        load(CLEAN | files, **settings)
