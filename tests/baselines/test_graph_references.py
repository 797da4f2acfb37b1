"""The graph models against their equations, written with one vector for each edge."""

import itertools
import math

import pytest
import torch
import torch.nn.functional as F
from per_edge import (
    BALL,
    LORENTZ,
    all_entities,
    assert_same,
    assert_scores,
    mean,
    pair,
    prepared,
    seeds,
    with_time,
)
from support import all_scores, batches, make, random_data
from torch_geometric.utils import scatter, softmax

from lecf_bench.ops import dropout
from lecf_bench.ops.geometry import boost_matrix, lift, rotation_matrix
from lecf_bench.ops.reach import Reach


def correlation(x, y):
    def centred(v):
        gaps = (v[:, None] - v).abs() + 1e-4 * torch.eye(len(v), dtype=v.dtype)
        return gaps - gaps.mean(0) - gaps.mean(1, keepdim=True) + gaps.mean()

    def covariance(a, b):
        return ((centred(a) * centred(b)).mean().clamp(min=0) + 1e-8).sqrt()

    return covariance(x, y) / (covariance(x, x) * covariance(y, y) + 1e-8).sqrt()


@seeds
@pytest.mark.parametrize("layers", [1, 3])
def test_kgin(seed, layers):
    settings = {"dropout": 0, "edge_dropout": 0, "l2": 0.1, "independence": 0.2}
    model, data, [batch] = prepared("kgin", seed, 0.3, layers=layers, **settings)
    e, head, relation, tail = all_entities(model.entities, data, layers)
    (user, item), u = data.interactions.T, model.users
    users, entities = u, e
    for _ in range(layers):
        intents = model.intent_relations.softmax(1) @ model.relations
        gain = 1 + (u @ model.intents.T).softmax(1) @ intents
        u = F.normalize(mean(e[item], user, len(u)) * gain)
        e = F.normalize(mean(model.relations[relation] * e[tail], head, len(e)))
        users, entities = users + u, entities + e
    scores = users @ entities[: data.n_items].T
    positive, negative = pair(scores, batch)
    rows = torch.cat([users[batch.users], entities[batch.items], entities[batch.negatives[:, 0]]])
    loss = -F.logsigmoid(positive - negative).mean() + 0.1 * rows.square().sum() / 2 / len(positive)
    pairs = itertools.combinations(model.intent_relations, 2)
    loss = loss + 0.2 * sum(correlation(x, y) for x, y in pairs)
    assert_scores(model, scores)
    assert_same(model.loss(batch), loss, model.parameters())


def kgat_graph(data):
    """Users, then entities; interactions are one more relation, and every edge has an inverse."""
    n, last = data.n_users, data.n_relations
    triples = [(h + n, r, t + n) for h, r, t in data.triples.tolist()]
    triples += [(u, last, i + n) for u, i in data.interactions.tolist()]
    return torch.tensor(triples + [(t, r + last + 1, h) for h, r, t in triples])


@seeds
@pytest.mark.parametrize("refreshed", [False, True])
def test_kgat_propagates_with_its_initial_and_then_its_refreshed_attention(seed, refreshed):
    model, data, steps = prepared("kgat", seed, 0.3, widths=[5, 4], dropout=0, l2=0.1)
    triples, n = kgat_graph(data), data.n_users + data.n_items
    head, relation, tail = triples.T
    x = model.table[Reach.of(triples, n, len(model.table), 2).nodes.argsort()]
    if refreshed:
        w = model.projections[relation]
        h, t = (torch.einsum("nd,ndk->nk", x[end], w) for end in (head, tail))
        logits = (t * (h + model.translations[relation]).tanh()).sum(1)
        attention = softmax(logits, head).detach()
    else:
        attention = 1 / ((head == head[:, None]) & (relation == relation[:, None])).double().sum(1)
    parts = [x]
    for layer in model.layers:
        around = scatter(attention[:, None] * x[tail], head, 0, len(x))
        (w1, w2), (b1, b2) = layer.weights, layer.biases
        x = F.leaky_relu((x + around) @ w1.T + b1, 0.2) + F.leaky_relu(x * around @ w2.T + b2, 0.2)
        parts.append(F.normalize(x))
    users, items = torch.cat(parts, 1)[:n].split([data.n_users, data.n_items])
    batch = steps[0]
    positive, negative = pair(users @ items.T, batch)
    rows = torch.cat([users[batch.users], items[batch.items], items[batch.negatives[:, 0]]])
    loss = -F.logsigmoid(positive - negative).mean() + 0.1 * rows.square().sum() / 2 / len(positive)

    with torch.no_grad():
        model.train(not refreshed).refresh()
    assert_same(model.train().loss(batch), loss, [model.table, *model.layers.parameters()])
    assert torch.allclose(all_scores(model), users @ items.T) == refreshed


@seeds
def test_hgcf(seed):
    model, data, [batch] = prepared("hgcf", seed, 0, scale=0.4, margin=0.2)
    with torch.no_grad():
        model.points.copy_(LORENTZ.projx(model.points))
    graph = torch.eye(len(model.points), dtype=torch.float64)
    for user, item in data.interactions.tolist():
        graph[user, item + data.n_users] = graph[item + data.n_users, user] = 1
    graph /= graph.sum(1, keepdim=True)
    x = LORENTZ.logmap0(LORENTZ.projx(model.points))
    z = LORENTZ.expmap0(sum(graph.matrix_power(layer) @ x for layer in (1, 2, 3)))
    distances = LORENTZ.dist(z[: data.n_users, None], z[data.n_users :])
    positive, negative = pair(distances.square(), batch)
    assert_scores(model, -distances.cosh(), 1e-6)
    assert_same(model.loss(batch), (positive - negative + 0.2).relu().sum(), [model.points], 1e-6)


class Curved:
    """The hyperboloid of curvature -c, from the textbook formulas."""

    def __init__(self, c):
        self.c = c

    def inner(self, x, y):
        return (x[..., 1:] * y[..., 1:]).sum(-1, keepdim=True) - x[..., :1] * y[..., :1]

    def exp(self, x, v):
        angle = (self.c * self.inner(v, v)).clamp(min=1e-30).sqrt()
        return angle.cosh() * x + angle.sinh() / angle * v

    def log(self, x, y):
        cosh = (-self.c * self.inner(x, y)).clamp(min=1 + 1e-12)
        return cosh.acosh() / cosh.acosh().sinh() * (y + self.c * self.inner(x, y) * x)

    def origin(self, size):
        return F.pad(self.c.rsqrt()[None], (0, size - 1))

    def exp0(self, v):
        return self.exp(self.origin(v.shape[-1] + 1), with_time(v))

    def log0(self, x):
        return self.log(self.origin(x.shape[-1]), x)[..., 1:]

    def add(self, x, y):
        v, o = with_time(self.log0(y)), self.origin(x.shape[-1])
        return self.exp(x, v + self.inner(x, v) / (1 / self.c - self.inner(o, x)) * (o + x))


@seeds
@pytest.mark.parametrize(("layers", "batch_size"), [(1, 4), (2, 4), (2, 100)])
def test_lkgr(seed, layers, batch_size):
    settings = {"neighbours": 3, "curvature": 0.3, "l2": 0.1, "batch_size": batch_size}
    model, data, [batch, *_] = prepared("lkgr", seed, 0.05, layers=layers, **settings)
    with torch.no_grad():
        model.users /= 2
        model.entities /= 2
    space = Curved(model.log_curvature.exp())

    def centre(x, y, graph, matrices):
        row, col = (
            end.repeat_interleave(graph.count) for end in (graph.edges.row, graph.edges.col)
        )
        assert set(row.bincount().tolist()) <= {0, 3}
        w = matrices.expand(len(graph.count), 6, 6).repeat_interleave(graph.count, 0)
        logits = torch.einsum("nab,nb,na->n", w, space.log0(x[row]), space.log0(y[col]))
        tangents = softmax(logits, row)[:, None] * space.log(x[row], y[col])
        return space.exp(x, scatter(tangents, row, 0, len(x)))

    def linear(layer, x):
        mapped = space.exp0(space.log0(x) @ layer.weight.T)
        return space.log0(space.add(mapped, space.exp0(layer.bias)))

    u, e, shared = space.exp0(model.users), space.exp0(model.entities), model.attention[-1]
    users = linear(model.user_layer, space.add(u, centre(u, e, model.of_users, shared / 7))).tanh()
    audience = centre(e[: data.n_items], u, model.of_items, shared)
    first = model.graphs[0]
    relation = torch.arange(len(first.pairs.counts)).repeat_interleave(
        torch.tensor(first.pairs.counts)
    )
    relation = relation[first.pairs.tails.row[first.pairs.edge]]
    for layer in range(1, layers + 1):
        z = space.add(e, centre(e, e, first, model.attention[relation]))
        if layer < layers:
            e = space.exp0(linear(model.item_layer, z).relu())
    items = linear(model.item_layer, space.add(z[: data.n_items], audience)).tanh()

    logits = torch.cat(pair(users @ items.T, batch))
    labels = (torch.arange(len(logits)) < len(batch.users)).double()
    chosen = torch.cat([batch.items, batch.negatives[:, 0]])
    penalised = model.users[batch.users], model.entities[chosen]
    penalised += model.user_layer.weight, model.item_layer.weight
    loss = F.binary_cross_entropy_with_logits(logits, labels)
    loss = loss + 0.1 * sum(x.square().sum(1).mean() / 2 for x in penalised)
    assert_scores(model, users @ items.T, 1e-6)
    assert_same(model.loss(batch), loss, model.parameters(), 1e-6)


def test_lkgr_samples_edges_of_the_data():
    data = random_data().train_data
    model = make("lkgr", random_data(), neighbours=50)

    def ends(graph):
        return set(zip(graph.edges.row.tolist(), graph.edges.col.tolist(), strict=True))

    links = {*map(tuple, data.interactions.tolist())}
    assert ends(model.of_users) == links == {pair[::-1] for pair in ends(model.of_items)}
    triples = data.both_ways(inverse_relations=False)
    triples = Reach.of(triples, data.n_items, data.n_entities, 1).layers()[0][0]
    assert ends(model.graphs[0]) == {*map(tuple, triples[:, ::2].tolist())}
    assert model.graphs[0].pairs.counts == triples[:, :2].unique(dim=0)[:, 1].bincount().tolist()


@pytest.mark.parametrize("name", ["hgcf", "lkgr"])
def test_moving_points_keeps_their_distances_and_every_other_weight(name):
    model, _, _ = prepared(name, 0, 0, **({"curvature": 2} if name == "lkgr" else {}))

    def points():
        if name == "hgcf":
            return model.points.detach().clone()
        tangents = torch.cat([model.users, model.entities]).detach()
        return LORENTZ.expmap0(with_time(math.sqrt(2) * tangents))

    before, scores = points(), all_scores(model)
    weights = {key: value.clone() for key, value in model.state_dict().items()}
    matrix = boost_matrix(model.ambient_dim, 0.7) @ rotation_matrix(model.ambient_dim, 1.1)
    model.move_points(matrix)
    torch.testing.assert_close(points(), before @ matrix.T, rtol=1e-6, atol=1e-6)
    moved = {k for k, value in model.state_dict().items() if not torch.equal(value, weights[k])}
    assert moved == ({"points"} if name == "hgcf" else {"users", "entities"})
    assert not torch.allclose(all_scores(model), scores, atol=1e-3)


@seeds
def test_hakg(seed):
    settings = {"dropout": 0, "edge_dropout": 0, "cone_dropout": 0, "cone_weight": 0.5}
    model, data, [batch] = prepared("hakg", seed, 0.1, margin=0.2, **settings)
    e, head, relation, tail = all_entities(model.entities, data, 2)
    (user, item), n = data.interactions.T, data.n_items

    hierarchy = (head >= n) & (tail < n)
    h, t = (BALL.expmap0(e[end[hierarchy]]) for end in (head, tail))
    hh, tt, ht = (h * h).sum(1), (t * t).sum(1), (h * t).sum(1)
    cosine = ht * (1 + hh) - hh * (1 + tt)
    cosine = cosine / (hh.sqrt() * (h - t).norm(dim=1) * (1 + hh * tt - 2 * ht).sqrt())
    loss = 0.5 * (cosine.acos() - (0.1 * (1 - hh) / hh.sqrt()).asin()).relu().mean()

    totals = u, _, c = model.users, e[:n], model.collaborative
    for of_c, of_e in model.gates:
        gate = (c @ of_c.T + e[:n] @ of_e.T).sigmoid()
        fused = gate * c + (1 - gate) * e[:n]
        p = BALL.expmap0(e[head])
        t, r = (BALL.expmap(p, x, project=False) for x in (e[tail], model.relations[relation]))
        total = BALL.mobius_add(t, r, project=False)
        total = total * (0.996 / total.norm(dim=1, keepdim=True)).clamp(max=1)
        e = F.normalize(mean(BALL.logmap(p, total), head, len(e)))
        c = F.normalize(scatter(u[user], item, 0, n))
        u = F.normalize(mean(fused[item], user, len(u)))
        totals = totals[0] + u, totals[1] + e[:n], totals[2] + c
    views = [F.cosine_similarity(totals[0][:, None], x, dim=2) for x in totals[1:]]
    for cosines in views:
        excess = (cosines[batch.users][:, batch.shared] - 0.2).relu() * ~batch.shared_is_positive
        assert excess.any()
        pushed = excess.sum(1) / ((excess > 0).sum(1).double() + 1e-5)
        loss = loss + (1 - cosines[batch.users, batch.items] + pushed).mean()
    assert_scores(model, sum(views), 1e-6)
    assert_same(model.loss(batch), loss, model.parameters(), 1e-6)


@seeds
def test_hyper_know_and_its_outer_gradient_through_the_unrolled_step(seed):
    model, data, [batch] = prepared("hyper-know", seed, 0.1, l2=0.1, inner_lr=0.01)
    points = [model.users, model.entities, model.relations]
    chosen = torch.cat([batch.items, batch.negatives[:, 0]])

    def ranking(users, entities):
        positive, negative = pair(BALL.dist(users[:, None], entities[: data.n_items]), batch)
        return -F.logsigmoid(negative - positive).sum()

    e, head, relation, tail = all_entities(model.entities, data, 1)
    objective = ranking(model.users, e)
    for item in chosen.tolist():
        if (mine := head == item).any():
            t = e[tail[mine]]
            moved = BALL.mobius_add(e[item], model.relations[relation[mine]])
            klein = 2 * t / (1 + t.square().sum(1, keepdim=True))
            weight = (-BALL.dist(moved, t)).exp() * (1 - klein.square().sum(1)).rsqrt()
            middle = weight @ klein / weight.sum()
            middle = middle / (1 + (1 - middle.square().sum()).sqrt())
            objective = objective + model.beta[item].sigmoid() * BALL.dist(e[item], middle) / 2
    objective = objective + 0.1 * (
        model.users[batch.users].square().sum() + e[chosen].square().sum()
    )
    inner = torch.autograd.grad(objective, points, create_graph=True)
    ahead = ranking(model.users - 0.01 * inner[0], model.entities - 0.01 * inner[1])
    [outer] = torch.autograd.grad(ahead, model.beta)

    loss = model.loss(batch) * len(batch.users)
    found = torch.autograd.grad(loss, [*points, model.beta])
    assert outer.abs().max() > 1e-3
    torch.testing.assert_close(loss, objective)
    torch.testing.assert_close(found, (*inner, outer), rtol=1e-7, atol=1e-9)
    distances = BALL.dist(model.users[:, None], e[: data.n_items])
    assert torch.equal(all_scores(model).argsort(1), (-distances).argsort(1))


@pytest.mark.parametrize("name", ["hgcf", "lkgr", "hakg", "hyper-know"])
@pytest.mark.parametrize("factor", [0, 1e-6, 30, 1e4])
def test_hyperbolic_models_stay_finite_in_float32_at_any_radius(name, factor):
    data = random_data()
    model = make(name, data, **({"layers": 2} if name == "lkgr" else {}))
    optimizer = model.configure_optimizers()
    with torch.no_grad():
        for key, parameter in model.named_parameters():
            if key in ("points", "users", "entities", "relations"):
                parameter.copy_(
                    lift(factor * parameter[:, 1:]) if key == "points" else factor * parameter
                )
                parameter.grad = torch.zeros_like(parameter)
    if name in ("hgcf", "hyper-know"):  # these bound their points in the optimiser's step
        optimizer.step()
    for batch in 3 * batches(model, data):
        model.loss(batch).backward()
        optimizer.step()
        model.zero_grad()
    assert all(parameter.isfinite().all() for parameter in model.parameters())
    assert all_scores(model).isfinite().all()


def test_dropout_keeps_its_rate_and_normalises_what_remains():
    torch.manual_seed(0)
    x = torch.randn(5000, 16, dtype=torch.float64, requires_grad=True)
    assert dropout.kept(20_000, 0.3, x).mean() == pytest.approx(0.7, abs=0.02)
    torch.manual_seed(1)
    mask = dropout.dropout_mask(x, 0.25)
    assert set(mask.unique().tolist()) == {0, 1 / 0.75}
    assert mask.mean() == pytest.approx(1, abs=0.03)
    torch.manual_seed(1)
    found, probe = dropout.unit_rows(x, 0.25), torch.randn_like(x)
    assert_same((found * probe).sum(), (F.normalize(x * mask) * probe).sum(), [x])


@pytest.mark.parametrize("name", ["kgin", "hakg"])
def test_a_dropped_triple_counts_as_an_absent_one(name):
    model, data, _ = prepared(name, 0, 0.1, layers=1)
    triples = data.both_ways(inverse_relations=True)
    [(triples, *shape)] = Reach.of(triples, data.n_items, data.n_entities, 1).layers()
    present, [graph] = torch.rand(len(triples)) < 0.5, model.graphs
    extra = [len(model.relations)]
    smaller = type(graph)(triples[present], *shape, *extra)
    inputs = model.entities, model.relations
    found = graph(present.double(), *inputs)
    expected = smaller(torch.ones(int(present.sum()), dtype=torch.float64), *inputs)
    assert_same(found.sin().sum(), expected.sin().sum(), inputs)
