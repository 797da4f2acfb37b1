"""CKE, KGCN, KGNN-LS, CKAN and LightGCN against plain references, in outputs and gradients."""

from collections import Counter
from itertools import combinations

import pytest
import torch
import torch.nn.functional as F
from support import all_scores, batches, data_of, make, needs_pyg_layers, random_data

from lecf_bench.baselines import ckan, kgcn_ranking
from lecf_bench.baselines.neighbours import sample_below, sample_neighbours
from lecf_bench.baselines.transr import transr_loss
from lecf_bench.support.errors import InputError
from lecf_bench.support.seeding import seeded

CPU = torch.device("cpu")


def scrambled(name, data, **settings):
    """A float64 model with weights large enough for every non-linearity to matter."""
    model = make(name, data, dim=6, **settings).double()
    torch.manual_seed(0)
    for parameter in model.parameters():
        parameter.data.normal_()
    return model


def assert_same_loss(fast, plain, parameters):
    parameters = list(parameters)
    torch.testing.assert_close(fast, plain)
    gradients = [torch.autograd.grad(loss, parameters) for loss in (fast, plain)]
    torch.testing.assert_close(*gradients)
    assert all(gradient.any() for gradient in gradients[0])


def labelled(batch):
    """(user, item, label) for the positives, then the negatives."""
    users = batch.users.tolist()
    parts = (batch.items, 1.0), (batch.negatives[:, 0], 0.0)
    return [(u, i, y) for items, y in parts for u, i in zip(users, items.tolist(), strict=True)]


def cross_entropy(score, batch):
    logits = torch.stack([score(user, item) for user, item, _ in labelled(batch)])
    labels = logits.new_tensor([label for *_, label in labelled(batch)])
    return F.binary_cross_entropy_with_logits(logits, labels)


def grid(score, model):
    rows = [[score(u, i).item() for i in range(model.n_items)] for u in range(model.n_users)]
    return torch.tensor(rows, dtype=torch.float64)


def test_neighbours_are_a_rows_own_and_repeat_only_when_too_few():
    degree = torch.tensor([5, 0, 2, 3, 40, 0])
    row = torch.repeat_interleave(degree)
    torch.manual_seed(0)
    chosen, has_edges = sample_neighbours(row, 6, 3)
    assert has_edges.tolist() == (degree > 0).tolist()
    assert not chosen[~has_edges].any()
    for n in (0, 2, 3, 4):
        assert (row[chosen[n]] == n).all()
        assert degree[n] < 3 or len(chosen[n].unique()) == 3


def test_every_subset_is_as_likely():
    torch.manual_seed(0)
    seen = Counter(map(frozenset, sample_below(torch.full((20_000,), 5), 3).tolist()))
    assert set(seen) == set(map(frozenset, combinations(range(5), 3)))
    assert all(abs(count - 2000) < 170 for count in seen.values())  # four standard deviations


def plain_transr(vectors, relation, translations, projections, normalise):
    head, tail, corrupt = (vectors @ projections[relation]).unbind(1)
    terms = head, translations[relation], tail, corrupt
    head, shift, tail, corrupt = map(F.normalize, terms) if normalise else terms
    true, false = ((head + shift - t).square().sum(1) for t in (tail, corrupt))
    return -F.logsigmoid(false - true).mean()


@pytest.mark.parametrize("normalise", [True, False])
@pytest.mark.parametrize("counts", [[1], [32, 0, 64], [33, 33, 33, 1], [0] * 9 + [1, 1], [200, 7]])
def test_transr(counts, normalise):
    torch.manual_seed(0)
    relation = torch.repeat_interleave(torch.tensor(counts))[torch.randperm(sum(counts))]
    shapes = (len(relation), 3, 5), (len(counts), 4), (len(counts), 5, 4)
    vectors, *tables = inputs = [(torch.randn(s).double() / 2).requires_grad_() for s in shapes]
    fast = transr_loss(vectors, relation, *tables, normalise=normalise)
    assert_same_loss(fast, plain_transr(vectors, relation, *tables, normalise), inputs)


def test_cke():
    data = random_data()
    model = scrambled("cke", data, relation_dim=4, l2=0.1, kg_weight=0.7)
    (batch,) = batches(model, data)
    with seeded(CPU, 0):
        fast = model.loss(batch)
    with seeded(CPU, 0):
        ends, relation = model.draw_triples(len(batch.users))
    drawn = torch.stack([ends[:, 0], relation, ends[:, 1]], 1).tolist()
    assert all(triple in data.train_data.triples.tolist() for triple in drawn)

    users, offsets, entities = model.table.split([13, 11, 24])
    u = users[batch.users]
    i, j = (offsets[x] + entities[x] for x in (batch.items, batch.negatives[:, 0]))
    plain = -F.logsigmoid((u * (i - j)).sum(1)) + 0.05 * (u**2 + i**2 + j**2).sum(1)
    kg = plain_transr(entities[ends], relation, model.translations, model.projections, True)
    assert_same_loss(fast, plain.mean() + 0.7 * kg, model.parameters())


class PlainKGCN:
    """The recursions of the two papers' code, one entity at a time."""

    def __init__(self, model, data):
        self.m, self.s = model, model.settings
        self.positives = {*map(tuple, data.train_data.interactions.tolist())}

    def mix(self, user, entity, value):
        d, k = (self.s.dim, self.s.neighbours) if self.s.damped else (1, 1)
        logits = self.m.relation_table[self.m.relations[entity]] @ self.m.user_table[user]
        values = torch.stack([value(tail) for tail in self.m.tails[entity].tolist()])
        return (logits / d).softmax(0) @ values / k

    def vector(self, user, entity, layer):
        if layer == 0:
            return self.m.entity_table[entity]
        mixed = self.mix(user, entity, lambda tail: self.vector(user, tail, layer - 1))
        linear = self.m.linears[layer - 1]
        x = linear.weight @ (self.vector(user, entity, layer - 1) + mixed) + linear.bias
        return x.tanh() if layer == self.s.layers else x.relu()

    def score(self, user, item):
        return self.m.user_table[user] @ self.vector(user, item, self.s.layers)

    def label(self, user, item):
        def after(rounds, entity):
            known = entity != item and (user, entity) in self.positives
            if known or rounds == 0:
                return torch.tensor(1 if known else 0.5, dtype=torch.float64)
            return self.mix(user, entity, lambda tail: after(rounds - 1, tail))

        return after(self.s.layers, item)


DEPTHS = [(1, 4, True), (2, 3, True), (2, 3, False), (3, 2, True), (3, 1, False)]


@pytest.mark.parametrize(("layers", "neighbours", "damped"), DEPTHS)
def test_kgcn_ranking(layers, neighbours, damped, monkeypatch):
    data = random_data(users=7, entities=40, triples=50, pairs=40)
    model = scrambled("kgcn", data, layers=layers, neighbours=neighbours, damped=damped)
    monkeypatch.setattr(kgcn_ranking, "_CPU_FLOATS", 3 * 6 * len(model.tails))  # 3 + 3 + 1 users
    torch.testing.assert_close(all_scores(model), grid(PlainKGCN(model, data).score, model))


@pytest.mark.parametrize("name", ["kgcn", "kgnn-ls"])
@pytest.mark.parametrize(("layers", "neighbours", "damped"), DEPTHS[:-1])
def test_kgcn_losses(name, layers, neighbours, damped):
    data = random_data()
    settings = {"layers": layers, "neighbours": neighbours, "damped": damped, "batch_size": 14}
    model = scrambled(name, data, **settings)
    batch, plain = batches(model, data)[0], PlainKGCN(model, data)
    loss = cross_entropy(plain.score, batch)
    if name == "kgnn-ls":
        assert len({round(plain.label(u, i).item(), 9) for u, i, _ in labelled(batch)}) > 2
        loss = loss + model.settings.smoothing * cross_entropy(plain.label, batch)
    assert_same_loss(model.loss(batch), loss, model.parameters())


def test_kgcn_samples_the_undirected_graph_and_keeps_what_it_reaches():
    triples = [(0, 1, 3), (4, 0, 0), (3, 2, 5), (5, 0, 6), (1, 1, 4), (7, 0, 8)]
    data = data_of((1, 3, 9, 3), [(0, 0)], [(0, 1)], [(0, 2)], triples)
    model = make("kgcn", data, layers=2, neighbours=2)
    assert model.kept.tolist() == [0, 1, 2, 3, 4, 5]
    edges = torch.stack([model.relations, model.tails], 2).tolist()
    assert [sorted(row) for row in edges] == [
        [[0, 4], [1, 3]],
        [[1, 4], [1, 4]],
        [[0, 2], [0, 2]],
        [[1, 0], [2, 5]],
        [[0, 0], [1, 1]],
    ]


def test_kgcn_refuses_trees_that_cannot_fit():
    with pytest.raises(InputError, match=r"Lower model\.layers"):
        make("kgcn", random_data(), layers=9)


def ckan_sets(model, data):
    with seeded(CPU, model.seed, "build"):
        blocks = list(ckan.triple_sets(data.train_data, model.settings))
    return {int(n): hops for nodes, sets in blocks for n, hops in zip(nodes, sets, strict=True)}


@pytest.mark.parametrize("seed", range(3))
def test_ckan_samples_what_leaves_its_seeds(seed, monkeypatch):
    monkeypatch.setattr(ckan, "_CELLS", 44)
    data = random_data(seed, pairs=30, triples=25)
    model = make("ckan", data, layers=3, user_triples=2, item_triples=4)
    pairs, triples = data.train_data.interactions.tolist(), data.train_data.triples.tolist()
    seeds = [{i for v, i in pairs if v == u} for u in range(13)]
    seeds += [{j for own in seeds if i in own for j in own} or {i} for i in range(11)]
    sets = ckan_sets(model, data)
    assert set(sets) == {node for node, own in enumerate(seeds) if own}
    for node, hops in sets.items():
        k, heads = 2 if node < 13 else 4, seeds[node]
        fallback = None
        for hop in hops.tolist():
            pool = [tuple(t) for head in heads for t in triples if t[0] == head]
            if not pool and fallback:
                assert hop == fallback
                continue
            pool = pool or [(head, 3, head) for head in heads]
            drawn = Counter(map(tuple, hop))
            assert len(hop) == k
            assert drawn <= Counter(pool) if len(pool) >= k else set(drawn) <= set(pool)
            heads, fallback = [tail for *_, tail in hop], hop


@pytest.mark.parametrize("layers", [1, 2])
def test_ckan(layers):
    data = random_data(pairs=30)
    model = scrambled("ckan", data, layers=layers, user_triples=3, item_triples=5)
    sets = ckan_sets(model, data)
    entities = torch.zeros(24, 6).double().index_copy(0, model.kept, model.entity_table)

    def hop(triples):
        head, relation, tail = triples.T
        x = torch.cat([entities[head], model.relation_table[relation]], 1)
        x = ((x @ model.first.T).relu() @ model.second.weight.T).relu() @ model.last.weight[0]
        return x.sigmoid().softmax(0) @ entities[tail]

    def score(user, item):
        if user not in sets:
            return torch.zeros(())
        u = torch.cat([entities[sets[user][0, :, 0]].mean(0), *map(hop, sets[user])])
        return u @ torch.cat([entities[item], *map(hop, sets[13 + item])])

    (batch,) = batches(model, data)
    assert_same_loss(model.loss(batch), cross_entropy(score, batch), model.parameters())
    torch.testing.assert_close(all_scores(model), grid(score, model))


@needs_pyg_layers
def test_lightgcn_equals_torch_geometrics():
    from torch_geometric.nn.models import LightGCN

    data = random_data()
    model = make("lightgcn", data, dim=6, layers=3, l2=0.0)
    theirs = LightGCN(24, 6, 3)
    theirs.embedding.weight = model.table
    edges = (data.train_data.interactions + torch.tensor([0, 13])).T
    vectors = theirs.get_embedding(torch.cat([edges, edges.flip(0)], 1))
    torch.testing.assert_close(torch.cat(model.encode()), vectors)

    (batch,) = batches(model, data)
    gap = vectors[13 + batch.items] - vectors[13 + batch.negatives[:, 0]]
    plain = -F.logsigmoid((vectors[batch.users] * gap).sum(1)).mean()
    assert_same_loss(model.loss(batch), plain, [model.table])


def test_ckan_is_linear_in_one_users_history():
    n = 4 * ckan._MOST_SHARED
    train = [(0, item) for item in range(n)] + [(1, 0), (1, n)]
    data = data_of((2, n + 1, n + 1, 0), train, [(1, 1)], [(1, 2)], []).train_data
    users, *items = (block for _, block in ckan._seeds(data))
    assert users.nnz == n + 2
    assert sum(block.nnz for block in items) <= (n + 1) * (ckan._MOST_SHARED + 2)
    assert items[0][0, n]  # a short history is passed on whole
