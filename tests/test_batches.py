from dataclasses import replace

import pytest
import torch
import torch.nn.functional as F
from scipy.stats import chisquare
from support import all_scores, batches, make, random_data

from lecf_bench import Phase
from lecf_bench.modeling.batches import Batches, CandidateSampler, NegativeSampler
from lecf_bench.ops import losses


def epoch_of(data, phases, epoch=0, **kwargs):
    cpu = torch.device("cpu")
    loader = Batches(data.train_data, phases, seed=0, epoch=lambda: epoch, device=cpu, **kwargs)
    steps = list(loader)
    assert len(steps) == len(loader)
    return steps


def matrix_of(data):
    matrix = torch.zeros(data.n_users, data.n_items, dtype=torch.bool)
    matrix[*data.interactions.T] = True
    return matrix


@pytest.mark.parametrize("seed", range(3))
def test_negatives_are_uniform_over_the_items_outside_training(seed):
    data = random_data(seed, pairs=90).train_data
    sampler = NegativeSampler(data.interactions, data.n_users, data.n_items)
    drawn = sampler(torch.arange(data.n_users), 2000, torch.Generator().manual_seed(seed))
    for items, positive in zip(drawn, matrix_of(data), strict=True):
        counts = items.bincount(minlength=data.n_items)
        assert not counts[positive].any()
        assert chisquare(counts[~positive]).pvalue > 1e-4


def test_candidates_are_distinct_and_drawn_with_their_stated_chance():
    sampler = CandidateSampler(torch.tensor([50.0, 1, 2, 3, 1, 1, 8]), 3)
    generator, counts = torch.Generator().manual_seed(0), torch.zeros(7)
    expected = torch.tensor([1, 1 / 8, 2 / 8, 3 / 8, 1 / 8, 1 / 8, 1])
    for _ in range(2000):
        items, chance = sampler(generator)
        assert len(items.unique()) == 3
        assert torch.allclose(chance, expected[items])
        counts[items] += 1
    torch.testing.assert_close(counts / 2000, expected, atol=0.04, rtol=0)


def test_an_epoch_covers_each_row_once_and_depends_on_its_number_alone():
    data = random_data()
    phases = [Phase("pairs", 8, shared=5), Phase("own", 4, rows=10), Phase("empty", 4, rows=0)]
    steps = epoch_of(data, phases)
    pairs = [b for b in steps if b.phase.name == "pairs"]
    seen = torch.cat([torch.stack([b.users, b.items], 1) for b in pairs])
    assert sorted(seen.tolist()) == data.dataset.train.tolist()
    assert sorted(torch.cat([b.rows for b in steps[len(pairs) :]]).tolist()) == list(range(10))
    for b in pairs:
        assert torch.equal(b.shared_is_positive, matrix_of(data.train_data)[b.users][:, b.shared])
    assert torch.equal(epoch_of(data, phases)[0].negatives, steps[0].negatives)
    assert not torch.equal(epoch_of(data, phases, epoch=1)[0].rows, steps[0].rows)


def test_processes_divide_each_step():
    data, phases = random_data(), [Phase("pairs", 9)]
    shares = [epoch_of(data, phases, rank=rank, world_size=2) for rank in range(2)]
    for whole, *parts in zip(epoch_of(data, phases), *shares, strict=True):
        for rank, part in enumerate(parts):
            assert torch.equal(part.rows, whole.rows[rank::2])
            assert torch.equal(part.negatives, whole.negatives[rank::2])
            assert part.size == len(whole.rows)


def test_softmax_over_every_item_is_cross_entropy_over_the_negatives():
    data = random_data()
    model = make("bpr", data, loss="softmax", temperature=0.5, l2=0, user_balance=1)
    (batch,) = batches(model, data)
    others = matrix_of(data.train_data)[batch.users] & ~F.one_hot(batch.items, 11).bool()
    logits = (all_scores(model)[batch.users] / 0.5).masked_fill(others, -torch.inf)
    weight = 1 / data.train_data.user_degree()[batch.users]
    expected = F.cross_entropy(logits, batch.items, reduction="none") @ weight / weight.sum()
    torch.testing.assert_close(model.loss(batch), expected)


def test_hidden_edges_are_out_of_lightgcn_s_graph():
    data = random_data()
    model = make("lightgcn", data, hide_edges=True, batch_size=10)
    batch = batches(model, data)[0]
    kept = [row for row in range(len(data.dataset.train)) if row not in batch.rows]
    thinner = type(data)(replace(data.dataset, train=data.dataset.train[kept]))
    torch.testing.assert_close(model.vectors(batch), make("lightgcn", thinner).vectors())


def test_losses_on_worked_examples():
    positive, negative = torch.tensor([1.0, 0.0]), torch.tensor([0.0, 0.5])
    assert losses.margin(positive, negative, 0.2).item() == pytest.approx(0.35)
    torch.testing.assert_close(
        losses.bpr(positive, negative), -F.logsigmoid(positive - negative).mean()
    )
    labels = torch.tensor([1.0, 1, 0, 0])
    expected = F.binary_cross_entropy_with_logits(torch.cat([positive, negative]), labels)
    torch.testing.assert_close(losses.bce(positive, negative), expected)
