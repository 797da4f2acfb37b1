import pytest
import torch
from support import all_scores, batches, make, random_data

WALKS = {"loss": "softmax", "walk_users": 0.5, "walk_entities": 2.0, "walk_prior": 0.3, "l2": 0}


def plain_targets(data):
    """The documented weights, by loops."""
    owned = torch.zeros(data.n_users, data.n_items)
    owned[*data.interactions.T] = 1
    near = torch.zeros(data.n_entities, data.n_entities)
    near[*data.triples[:, ::2].T] = 1
    near = (near + near.T).clamp(max=1)[:, : data.n_items]
    popularity, step = owned.sum(0), torch.zeros(data.n_items, data.n_items)
    for items in owned[owned.sum(1) > 1]:
        step += 0.5 * torch.outer(items / (items.sum() * popularity.clamp(min=1)).sqrt(), items)
    for items in near[near.sum(1) > 1]:
        step += 2 * torch.outer(items, items * (1 + popularity).sqrt()) / items.sum()
    target = owned @ step + 0.3 * popularity / popularity.max()
    return target / target.sum(1, keepdim=True) * (1 - owned)


@pytest.mark.parametrize("seed", range(3))
def test_walks_reach_each_item_with_its_documented_weight(seed):
    data = random_data(seed, pairs=50)
    model = make("bpr", data, walk_share=1, walks=20_000, **WALKS)
    (batch,) = batches(model, data)
    torch.manual_seed(0)
    ends, weight, prior = model.walks(batch)
    rows = torch.zeros(len(ends), model.n_items).scatter_add_(1, ends, weight)
    rows.index_add_(1, batch.shared, prior)
    degree = data.train_data.user_degree()
    mean = torch.zeros(model.n_users, model.n_items).index_add_(0, batch.users, rows)
    expected = plain_targets(data.train_data)
    torch.testing.assert_close(mean, expected * degree[:, None], atol=0.02, rtol=0.02)


def test_the_loss_mixes_walks_and_interactions():
    data = random_data()
    model = make("bpr", data, walk_share=0.25, temperature=0.5, **WALKS)
    (batch,) = batches(model, data)
    torch.manual_seed(0)
    ends, weight, prior = model.walks(batch)
    logits = all_scores(model)[batch.users] / 0.5
    total = (logits[:, batch.shared].exp() * ~batch.shared_is_positive).sum(1, keepdim=True)
    against = -(logits.exp() / (logits.exp() + total)).log()
    walked = (weight * against.gather(1, ends)).sum(1)
    popular = -(prior * (logits[:, batch.shared].exp() / total).log()).sum(1)
    expected = 0.25 * (walked + popular) + 0.75 * against.gather(1, batch.items[:, None])[:, 0]
    torch.manual_seed(0)
    torch.testing.assert_close(model.loss(batch), expected.mean())
