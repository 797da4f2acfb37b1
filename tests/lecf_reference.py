"""LECF transcribed from its equations, with one gather per edge and no shortcut.

It reads a model's parameters and the raw data, and none of the model's graphs or operations.
"""

import math
from collections import defaultdict

import torch
import torch.nn.functional as F


def lorentz(x, y):
    return (x[..., 1:] * y[..., 1:]).sum(-1) - x[..., 0] * y[..., 0]


def scatter(values, rows, n):
    return values.new_zeros(n, *values.shape[1:]).index_add(0, rows, values)


def softmax(logits, rows, n):
    return logits.exp() / scatter(logits.exp(), rows, n)[rows]


def curve(module, kind, count):
    """Linear interpolation, written as a sum of hat functions."""
    knots = torch.arange(module.KNOTS)
    place = torch.log2(1 + count.to(module.own.dtype)).clamp(max=module.KNOTS - 1)
    hats = (1 - (place[:, None] - knots).abs()).clamp(min=0)
    return (hats * (module.shared + module.own[kind])).sum(1)


class Reference:
    def __init__(self, model, data):
        self.model, self.s, self.data = model, model.settings, data
        self.flat = self.s.space == "euclidean"
        self.n = data.n_users + data.n_items

        pairs = [(u, data.n_users + i, k) for k, (u, i) in enumerate(data.interactions.tolist())]
        loops = [(i, i, -1) for i in range(data.n_users, self.n)]
        self.cf_edges = torch.tensor(sorted(pairs + [(i, u, k) for u, i, k in pairs] + loops))

        triples = {(h, t, r) for h, r, t in data.triples.tolist()}
        triples |= {(t, h, r + data.n_relations) for h, t, r in triples}
        order = list(range(data.n_items))
        for _ in range(self.s.kg_layers):
            known = set(order)
            order += sorted({t for h, t, _ in triples if h in known} - known)
        number = {entity: n for n, entity in enumerate(order)}
        edges = [(number[h], number[t], r) for h, t, r in triples if h in number and t in number]
        self.loop = 2 * data.n_relations
        self.kg_edges = torch.tensor(sorted(edges + [(n, n, self.loop) for n in number.values()]))
        self.kg_degree = (self.kg_edges[:, 0].bincount() - 2).clamp(min=0)
        self.choose()

    def distance(self, x, y):
        if self.flat:
            return (x - y).square().sum(-1).clamp(min=2e-6).sqrt()
        return torch.acosh((-lorentz(x, y)).clamp(min=1 + 1e-6))

    def mean(self, total, weight):
        """A weighted sum of points, as a point."""
        return total / (weight if self.flat else (-lorentz(total, total)).sqrt())[..., None]

    def toward(self, x, e, beta):
        return self.mean(x + beta[:, None] * e, 1 + beta)

    def layer_sum(self, layers, omega):
        weights = omega ** torch.arange(len(layers), dtype=layers[0].dtype)
        return self.mean(sum(w * x for w, x in zip(weights, layers, strict=True)), weights.sum())

    def kg_logits(self, edges):  # Eq. 10
        g, (head, tail, relation) = self.model.generator, edges.T
        moved = self.toward(g.entities[head], g.relations[relation], g.log_reach[relation].exp())
        logits = g.slope * self.distance(moved, g.entities[tail]) + g.bias[relation]
        if self.s.degree_attention:
            logits = logits + curve(g.by_degree, relation, self.kg_degree[tail])
        return logits

    def cf_logits(self, edges, degree):  # Eq. 8
        g, x, (row, col, _) = self.model.interactions, self.model.nodes, edges.T
        logits = g.slope * self.distance(x[row], x[col])
        if self.s.degree_attention:
            kind = torch.where(row == col, 2, torch.where(row < self.data.n_users, 0, 1))
            logits = logits + curve(g.by_degree, kind, degree[col])
        return logits

    def degree(self, hidden=()):
        row, _, interaction = self.cf_edges.T
        counts = (interaction >= 0) & ~torch.isin(interaction, torch.as_tensor(hidden))
        return row[counts].bincount(minlength=self.n)

    def top_t(self, edges, logits, is_loop):  # Eq. 9
        row, col = edges[:, 0], edges[:, 1]
        n = int(row.max()) + 1
        p = softmax(softmax(logits.double(), row, n), col, n)
        entropy = [round(1000 * m) for m in scatter(-p * p.log(), col, n).tolist()]
        rivals = defaultdict(list)
        for k, (i, j, loop) in enumerate(
            zip(*(v.tolist() for v in (row, col, is_loop)), strict=True)
        ):
            if not loop:
                rivals[i].append((entropy[j], k))
        kept = [k for group in rivals.values() for _, k in sorted(group)[: self.s.neighbours]]
        return edges[sorted(kept + is_loop.nonzero()[:, 0].tolist())]

    @torch.no_grad()
    def choose(self):
        cf, kg = self.cf_edges, self.kg_edges
        self.cf = self.top_t(cf, self.cf_logits(cf, self.degree()), cf[:, 2] < 0)
        if self.s.transform != "none":
            self.kg = self.top_t(kg, self.kg_logits(kg), kg[:, 2] == self.loop)

    def attention(self, logits, rows, n):
        return softmax(logits * (self.s.attention == "sparse"), rows, n)

    def item_points(self):  # Eq. 12 and 19
        e, (head, tail, _) = self.model.generator.entities, self.kg.T
        a = self.attention(self.kg_logits(self.kg), head, len(e))
        layers = [e]
        for _ in range(self.s.kg_layers):
            total = scatter(a[:, None] * layers[-1][tail], head, len(e))
            layers.append(self.mean(total, scatter(a, head, len(e))))
        kept = [x[: self.data.n_items] for x in layers[not self.s.kg_layer_zero :]]
        return self.layer_sum(kept, self.s.kg_omega)

    def message(self, layer, h, x, row, col):  # Eq. 13 and 22
        inputs = [h[row], h[col]]
        weights = [layer.receiver.weight, layer.sender.weight]
        if self.s.message == "coordinates":
            points = F.pad(x, (1, 0), value=1.0) if self.flat else x
            inputs = [h[row], points[row], h[col], points[col]]
        if self.s.message == "distance":
            inputs.append(self.distance(x[row], x[col])[:, None])
            weights.append(layer.by_distance[:, None])
        return F.silu(F.linear(torch.cat(inputs, 1), torch.cat(weights, 1), layer.receiver.bias))

    def pi(self, transform, m, x, e):  # Eq. 17 and 18
        if self.s.transform == "boost":
            return self.toward(x, e, torch.exp(m @ transform.weight + transform.bias))
        bases = transform.bases.weight.view(-1, self.s.dim, self.s.dim + 1)
        space = ((bases[0] + torch.einsum("ek,kij->eij", m, bases[1:])) @ x[:, :, None])[..., 0]
        return torch.cat([(space.square().sum(1, keepdim=True) + 1).sqrt(), space], 1)

    def points(self, hidden=()):
        """The final points of all users and items, without the `hidden` interactions."""
        model, s, n, n_users = self.model, self.s, self.n, self.data.n_users
        edges, degree = (
            self.cf[~torch.isin(self.cf[:, 2], torch.as_tensor(hidden))],
            self.degree(hidden),
        )
        row, col, _ = edges.T
        a = self.attention(self.cf_logits(edges, degree), row, n)
        alone = (row.bincount(minlength=n) == 0)[:, None]
        if s.transform != "none":
            e = self.item_points()
            h = self.distance(e[:, None], model.anchors[None])
            h = torch.cat([h.new_ones(n_users, s.width), h])
        layers = [model.nodes]
        for number in range(s.cf_layers):
            x = layers[-1]
            sent = x[col]
            if s.transform != "none":
                layer = model.layers[number]
                m = self.message(layer, h, x, row, col)
                sent = self.pi(layer.transform, m, sent, e[torch.maximum(row, col) - n_users])
                if layer.update is not None:  # Eq. 15 and 16
                    h = layer.update(torch.cat([h, scatter(m, row, n) / s.neighbours], 1))
            total = torch.where(alone, x, scatter(a[:, None] * sent, row, n))  # Eq. 14
            layers.append(self.mean(total, scatter(a, row, n) + alone[:, 0]))
        x = self.layer_sum(layers[not s.cf_layer_zero :], s.cf_omega)  # Eq. 20
        return self.radial(x, degree) if s.radial else x

    def radial(self, x, degree):
        boost, is_item = self.model.radial, torch.arange(self.n) >= self.data.n_users
        r = F.softplus(curve(boost.radius, is_item.long(), degree))[:, None]
        d = self.distance(x, boost.centre)[:, None]
        return (torch.sinh(d - r) * boost.centre + torch.sinh(r) * x) / torch.sinh(d)

    def margin_loss(self, batch):  # Eq. 21
        x = self.points(batch.rows if self.s.hide_edges else ())
        users, items = x[batch.users], x[self.data.n_users :]
        positive = torch.exp(-self.distance(users, items[batch.items]))
        negative = torch.exp(-self.distance(users, items[batch.negatives[:, 0]]))
        return (negative - positive + self.s.margin).clamp(min=0).sum()


def random_lorentz_matrix(size, angle=0.9):
    """A rotation, a boost and another rotation."""
    boost = torch.eye(size, dtype=torch.float64)
    boost[0, 0] = boost[1, 1] = math.cosh(angle)
    boost[0, 1] = boost[1, 0] = math.sinh(angle)
    a, b = (
        torch.block_diag(
            torch.ones(1, 1), torch.linalg.qr(torch.randn(size - 1, size - 1).double())[0]
        )
        for _ in range(2)
    )
    return a @ boost @ b
