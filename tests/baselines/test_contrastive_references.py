"""The contrastive models and HICF against their equations, with one vector for each edge."""

import pytest
import torch
import torch.nn.functional as F
from per_edge import LORENTZ, assert_same, assert_scores, mean, pair, prepared, seeds, with_time
from support import batches, make, random_data
from torch_geometric.utils import scatter, softmax

from lecf_bench import distinct, info_nce, perturbed
from lecf_bench.baselines.kgcl import sampled_triples
from lecf_bench.modeling.views import gumbel, largest
from lecf_bench.ops.geometry import lift
from lecf_bench.ops.reach import Reach


def adjacency(data, interactions=None):
    users, items = (data.interactions if interactions is None else interactions).T
    a = torch.zeros(2 * [data.n_users + data.n_items], dtype=torch.float64)
    a[users, items + data.n_users] = a[items + data.n_users, users] = 1
    return a


def normalised(a):
    scale = a.sum(1).clamp(min=1).rsqrt()
    return scale[:, None] * a * scale


def cosines(a, b):
    return F.cosine_similarity(a[:, None], b[None], dim=2)


def bpr(scores, batch):
    positive, negative = pair(scores, batch)
    return -F.logsigmoid(positive - negative).mean()


@seeds
def test_xsimgcl(seed):
    model, data, [batch] = prepared("xsimgcl", seed, 0.3, layers=3, noise=0, l2=0.1)
    a, n = normalised(adjacency(data)), data.n_users
    layers = [a.matrix_power(layer) @ model.table for layer in (1, 2, 3)]
    z = sum(layers) / 3
    loss = bpr(z[:n] @ z[n:].T, batch)
    for nodes in (batch.users, batch.items + n):
        ids = nodes.unique()
        logits = cosines(z[ids], layers[0][ids]) / 0.15
        loss = loss + 0.2 * F.cross_entropy(logits, torch.arange(len(ids)))
        loss = loss + 0.1 * z[nodes].norm() / len(nodes)
    assert_scores(model, z[:n] @ z[n:].T, 1e-6)
    assert_same(model.loss(batch), loss, model.parameters(), 1e-6)


def test_noise_has_its_size_and_keeps_the_signs():
    x = torch.randn(5000, 8)
    noise = perturbed(x, 0.3) - x
    torch.testing.assert_close(noise.norm(dim=1), torch.full((5000,), 0.3))
    assert (noise * x >= 0).all()


def test_info_nce_over_distinct_ids_ignores_the_filling():
    a, b = torch.randn(2, 20, 4, dtype=torch.float64)
    ids, weight = distinct(torch.tensor([3, 7, 3, 3, 19, 7]), 20)
    expected = F.cross_entropy(cosines(a[[3, 7, 19]], b[[3, 7, 19]]) / 0.2, torch.arange(3))
    torch.testing.assert_close(info_nce(a[ids], b[ids], 0.2, weight=weight), expected)


def test_the_largest_under_gumbel_noise_follow_the_softmax():
    torch.manual_seed(0)
    logits, among = torch.tensor([0.0, 1.0, 2.0, 9.0]), torch.tensor([1.0, 1, 1, 0])
    drawn = sum(largest(logits + gumbel(logits), 1, among)[1] for _ in range(3000)) / 3000
    torch.testing.assert_close(drawn, (logits + among.log()).softmax(0), atol=0.03, rtol=0)


@seeds
@pytest.mark.parametrize("layers", [1, 3])
def test_lightkg(seed, layers):
    """With the batch as its partners, the contrast has the gradient of the authors' sum."""
    settings = {"dropout": 0, "negatives": 3, "user_contrast": 1e-7, "item_contrast": 2e-7}
    model, data, [batch] = prepared("lightkg", seed, 0.3, layers=layers, **settings)
    n, first = data.n_users, data.n_users + data.n_items
    head, relation, tail = data.with_interactions().T
    nodes = Reach.of(data.with_interactions(), first, data.n_nodes, layers).nodes
    x = torch.randn(data.n_nodes, 6).double().index_copy(0, nodes[: len(model.table)], model.table)
    degree = torch.stack([head, tail], 1).unique(dim=0)[:, 0].bincount(minlength=len(x)).double()
    weight = model.relations[relation] / (degree[head] * degree[tail]).sqrt()[:, None]
    outputs = [x]
    for _ in range(layers):
        outputs.append(scatter(weight * outputs[-1][tail], head, 0, len(x)))
    z = sum(outputs) / len(outputs)
    scores, own = z[:n] @ z[n:first].T, batch.users[:, None]
    gaps = scores[own, batch.items[:, None]] - scores[own, batch.negatives]

    a, near = torch.zeros(first, first).double(), (head < first) & (tail < first)
    a[head[near], tail[near]] = 1
    size = degree[:first].clamp(min=1)
    size = size.outer(size).sqrt()
    terms = (1 - 1 / size) * ((1 - (a @ a + a) / size) * cosines(x[:first], x[:first]) / 0.6).exp()
    kinds = batch.users, batch.items + n, batch.negatives[:, 0] + n
    of_users, of_items = terms[own, kinds[0]].mean(), terms[kinds[1][:, None], kinds[2]].mean()
    contrast = 2048**2 * (1e-7 * of_users + 2e-7 * of_items)
    model.set_partners(*kinds)
    assert_scores(model, scores, 1e-5)
    expected = -F.logsigmoid(gaps).mean() + contrast + contrast.detach()
    assert_same(model.loss(batch), expected, model.parameters(), 1e-5)


def kgrec_logits(model, e, head, relation, tail):
    """[triples, heads of attention]"""
    q = e @ model.query
    return (q[head] * q[tail] * model.relations[relation]).view(-1, 2, 3).sum(2) / 3**0.5


def kgrec_outputs(model, triples, interactions):
    (head, relation, tail), (user, item) = triples.T, interactions.T
    users = model.users
    entities = e = model.entities
    for _ in range(2):
        attention = softmax(kgrec_logits(model, e, head, relation, tail), head)
        messages = attention.repeat_interleave(3, 1) * e[tail] * model.relations[relation]
        users = users + F.normalize(mean(e[item], user, len(users)))
        e = F.normalize(scatter(messages, head, 0, len(e)))
        entities = entities + e
    return users, entities


@seeds
def test_kgrec(seed):
    model, data, [batch] = prepared("kgrec", seed, 0.3, dropout=0, l2=0.1, temperature=0.5)
    triples, n = data.both_ways(inverse_relations=True), data.n_items
    users, entities = kgrec_outputs(model, triples, data.interactions)
    assert_scores(model, users @ entities[:n].T, 1e-6)

    draw = model.draw(kgrec_logits(model, model.entities, *triples.T).mean(1))
    model.draw = lambda logits: draw
    hidden = draw.hidden[draw.counts == 1]
    assert len(hidden.unique()) == 2 * (len(triples) // 8)
    assert not draw.triples[hidden].any()
    assert (draw.interaction_view <= draw.interactions).all()
    kept = triples[draw.triples == 1], data.interactions[draw.interactions == 1]
    users, entities = kgrec_outputs(model, *kept)
    rows = torch.cat([users[batch.users], entities[batch.items], entities[batch.negatives[:, 0]]])
    loss = bpr(users @ entities[:n].T, batch) + 0.1 * rows.square().sum() / 2 / len(batch.users)
    head, relation, tail = triples[hidden].T
    found = (entities[head] * entities[tail] * model.relations[relation]).sum(1)
    loss = loss - 0.1 * F.logsigmoid(found).mean()

    head, relation, tail = triples[draw.kg_view == 1].T
    user, item = data.interactions[draw.interaction_view == 1].T
    share = 1 / data.user_degree()[user, None]
    e, u, i = model.entities, model.users, model.entities[:n]
    a = b = i
    for _ in range(2):
        e = F.normalize(mean(e[tail] * model.relations[relation], head, len(e)))
        u, i = scatter(share * i[item], user, 0, len(u)), scatter(share * u[user], item, 0, n)
        u, i = F.normalize(u), F.normalize(i)
        a, b = a + i, b + e[:n]
    g = (cosines(model.project_interactions(a), model.project_kg(b)) / 0.5).exp()
    each, same = torch.arange(n), g.diagonal()
    contrast = -(same / (2 * same + g[each, draw.order] + g[draw.order, each])).log().mean()
    assert_same(model.loss(batch), loss + 0.01 * contrast, model.parameters(), 1e-6)


def test_kgrec_scores_triples_and_items_by_attention():
    model, data, _ = prepared("kgrec", 0, 0.3)
    triples = data.both_ways(inverse_relations=True)
    logits, kept = torch.randn(len(triples)).double(), torch.rand(len(triples)) < 0.5
    head, _, tail = triples[kept].T
    score = softmax(logits[kept], head) * head.bincount()[head]
    sides = (mean(score - 1, end, data.n_entities) + 1 for end in (head, tail))
    found, of_items = model.rationales(logits, kept.double())
    torch.testing.assert_close(found[kept], score)
    torch.testing.assert_close(of_items, sum(sides)[: data.n_items] / 2)


@seeds
def test_kgcl(seed):
    settings = {"dropout": 0, "edge_dropout": 0, "l2": 0.1, "interaction_drop": 0.4, "layers": 2}
    model, data, [_, batch] = prepared("kgcl", seed, 0.3, **settings)
    n, every = data.n_users, torch.ones(len(model.tails))
    edges = torch.stack([model.tails.row, model.item_relation.col, model.tails.col], 1)

    def items(marks):
        item, relation, tail = edges[marks == 1].T
        ends = model.attention(torch.cat([model.items[item], model.entities[tail]], 1))
        weight = softmax(F.leaky_relu((model.relations[relation] * ends).sum(1), 0.2), item)
        return model.items + scatter(weight[:, None] * model.entities[tail], item, 0, data.n_items)

    def output(marks, interactions=None):
        a, x = normalised(adjacency(data, interactions)), torch.cat([model.users, items(marks)])
        return (x + a @ x + a @ a @ x) / 3

    z = output(every)
    assert_scores(model, z[:n] @ z[n:].T, 1e-6)
    with torch.no_grad():
        model.refresh()
    views = []
    for marks, weight in model.views:
        stays = weight[: len(data.interactions)] > 0
        kept, dropped = data.interactions[stays], data.interactions[~stays]
        assert len(dropped) and not torch.isin(dropped[:, 1], kept[:, 1]).any()
        views.append(output(marks, kept))
    own = torch.cat([model.users[batch.users], model.items[batch.pairs.flatten()]])
    loss = bpr(z[:n] @ z[n:].T, batch) + 0.1 * own.square().sum() / 2 / len(batch.users)
    for side, ids in ((slice(n), batch.users), (slice(n, None), batch.items)):
        logits = cosines(views[0][side][ids], views[1][side]) / 0.2
        loss = loss + 0.1 * F.cross_entropy(logits, ids)
    assert_same(model.loss(batch), loss, model.parameters(), 1e-6)

    marks = [view[0] for view in model.views]
    c = F.cosine_similarity(*map(items, marks)).exp()
    w = ((c - c.min()) / (c.max() - c.min())).clamp(min=0.3)
    torch.testing.assert_close(model.keep_chances(*marks), (0.6 * w / w.mean()).clamp(max=0.95))

    head, relation, tail, wrong = drawn = model.draw_triples(model.heads)
    assert {*map(tuple, torch.stack(drawn[:3], 1).tolist())} <= {*map(tuple, edges.tolist())}
    h, r = model.items[head], model.relations[relation]
    t, w = model.entities[tail], model.entities[wrong]
    transe = -F.logsigmoid((h + r - w).square().sum(1) - (h + r - t).square().sum(1)).mean()
    transe = transe + 1e-3 * torch.cat([h, r, t, w]).square().sum() / 2 / len(h)
    assert_same(model.transe(*drawn), transe, [model.items, model.relations, model.entities])


def test_kgcl_keeps_true_triples_with_distinct_tails():
    data = random_data(triples=150).train_data
    true = data.both_ways(inverse_relations=True)
    kept = sampled_triples(data, 9)
    assert {*map(tuple, kept.tolist())} <= {*map(tuple, true.tolist())}
    tails = true[:, ::2].unique(dim=0)[:, 0].bincount()[: data.n_items]
    assert torch.equal(kept[:, ::2].unique(dim=0)[:, 0].bincount(), tails.clamp(max=9))


@seeds
def test_hicf(seed):
    data = random_data(seed)
    model = make("hicf", data, dim=6, layers=2, negatives=4).double()
    model.points.data = lift(0.4 * torch.randn_like(model.points[:, 1:]))
    [batch], n = batches(model, data), model.n_users
    a = adjacency(data.train_data) + torch.eye(len(model.points))
    a, space = a / a.sum(1, keepdim=True), model.points[:, 1:]
    x = space * (space.norm(dim=1).asinh() / space.norm(dim=1))[:, None]
    z = LORENTZ.expmap0(with_time(a @ x + a @ a @ x))
    u, i, drawn = z[batch.users], z[batch.items + n], z[batch.negatives + n]
    j = drawn[torch.arange(len(u)), (drawn - i[:, None]).norm(dim=2).argmin(1)]
    w = ((u[:, 0] + i[:, 0] - 1 + LORENTZ.inner(None, u, i)) / (u[:, 0] * i[:, 0])).sigmoid()
    loss = F.relu(LORENTZ.dist(u, i) ** 2 - LORENTZ.dist(u, j) ** 2 + w).sum()
    assert_scores(model, LORENTZ.inner(None, z[:n, None], z[None, n:]), 1e-6)
    assert_same(model.loss(batch), loss, model.parameters(), 1e-6)
