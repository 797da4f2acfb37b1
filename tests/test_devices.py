"""Every model on another device: a simulated one, and a GPU where there is one."""

import copy
from contextlib import nullcontext
from importlib.util import find_spec

import pytest
import torch
from simulated_device import DEVICE, SimulatedDevice, WrongDevice
from support import FOR_SMALL_DATA, RECIPES, all_scores, batches, make, random_data, trained

from lecf_bench import ClosedForm, Edges
from lecf_bench.baselines.recbole_models import SUPPORTED
from lecf_bench.modeling.registry import MODELS
from lecf_bench.ops import offsets
from lecf_bench.ops.bags import Pieces

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
WRAPPED = [(f"recbole:{name}", FOR_SMALL_DATA.get(name, {})) for name in SUPPORTED]


def moved(batch, device):
    batch = copy.copy(batch)
    vars(batch).update({k: v.to(device) for k, v in vars(batch).items() if torch.is_tensor(v)})
    return batch


def test_the_simulation_catches_a_tensor_left_behind():
    layer = torch.nn.Linear(2, 2)
    layer.forgotten = torch.ones(2)
    with SimulatedDevice():
        layer.to(DEVICE)
        output = layer(torch.ones(2, device=layer.weight.device))
        for mistake in (
            lambda: layer(layer.forgotten),
            lambda: output + torch.arange(2),
            lambda: layer.forgotten[output.argsort()],
            lambda: output.detach().numpy(),
        ):
            with pytest.raises(WrongDevice):
                mistake()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "recipe"), RECIPES + WRAPPED * bool(find_spec("recbole")))
def test_no_tensor_stays_behind(name, recipe, monkeypatch):
    monkeypatch.setattr(torch.sparse, "FloatTensor", torch.sparse_coo_tensor)  # which modes see
    data = random_data(users=25, items=24, entities=40, pairs=200)
    model = make(name, data, **recipe)
    steps = batches(model, data)
    with SimulatedDevice() as simulation:
        model.to(DEVICE)
        for _ in range(0 if isinstance(model, ClosedForm) else 2):
            with torch.no_grad():
                model.train().refresh()
            for batch in steps:
                simulation.backward(model.loss(moved(batch, DEVICE)))
        assert model.evaluate(data.test).metrics["recall@20"] > 0


@pytest.mark.parametrize(("name", "recipe"), RECIPES)
def test_the_sparse_kernel_gets_sorted_distinct_cells(name, recipe, monkeypatch):
    data, build = random_data(triples=300), torch.sparse_csr_tensor
    monkeypatch.setattr(
        torch, "sparse_csr_tensor", lambda *args, **_: build(*args, check_invariants=True)
    )
    assert all_scores(trained(name, data, 1, model=recipe).model).isfinite().all()


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_repeated_edges_give_products_and_gradients(device):
    torch.manual_seed(0)
    row, col = torch.randint(9, (200,)).sort().values, torch.randint(7, (200,))
    a, b = (torch.randn(n, 5, device=device, requires_grad=True) for n in (9, 7))
    found, expected = Edges(row, col, 9, 7).to(device).dot(a, b), (a[row] * b[col]).sum(1)
    torch.testing.assert_close(found, expected)
    gradients = [torch.autograd.grad(y.square().sum(), (a, b)) for y in (found, expected)]
    torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
@pytest.mark.parametrize(
    "lengths", [[], [0], [3, 0, 5], [0, 400, 0, 0, 20, 1, 139, 0], [144, 12, 144], [1000]]
)
def test_bags_in_pieces_add_up_to_whole_bags(lengths, device):
    torch.manual_seed(0)
    lengths = torch.tensor(lengths, dtype=torch.long)
    bag = torch.arange(len(lengths)).repeat_interleave(lengths)
    index, weight, table = torch.randint(9, bag.shape), torch.randn(len(bag)), torch.randn(9, 4)
    expected = torch.zeros(len(lengths), 4).index_add_(0, bag, weight[:, None] * table[index])
    pieces = Pieces(offsets(bag, len(lengths)).to(device), cut=True)
    found = pieces.sums(index.to(device), table.to(device), weight.to(device))
    torch.testing.assert_close(found.cpu(), expected, rtol=1e-4, atol=1e-4)
    assert (pieces.start.diff() <= 31).all()


@pytest.mark.parametrize("device", [DEVICE, pytest.param("cuda", marks=needs_gpu)], ids=str)
@pytest.mark.parametrize(("name", "recipe"), [r for r in RECIPES if MODELS[r[0]].trained])
def test_gradients_equal_those_of_the_cpu(name, recipe, device, monkeypatch):
    def on_cpu(draw):  # both devices get the numbers of the CPU's generator
        return lambda *args, device="cpu", **kwargs: draw(*args, **kwargs).to(device)

    monkeypatch.setattr(torch, "rand", on_cpu(torch.rand))
    monkeypatch.setattr(torch, "randint", on_cpu(torch.randint))
    monkeypatch.setattr(
        torch, "randint_like", lambda x, high: torch.randint(high, x.shape, device=x.device)
    )
    data, gradients = random_data(), []
    for place in ("cpu", device):
        model = make(name, data, **recipe).double()
        steps = batches(model, data)
        with SimulatedDevice() if place is DEVICE else nullcontext(), torch.random.fork_rng():
            torch.manual_seed(0)
            with torch.no_grad():
                model.to(place).refresh()
            sum(model.loss(moved(batch, place)) for batch in steps).backward()
        gradients.append({n: p.grad for n, p in model.named_parameters() if p.grad is not None})
    assert gradients[0]
    torch.testing.assert_close(*gradients, check_device=False, rtol=1e-5, atol=1e-7)


@needs_gpu
@pytest.mark.parametrize("name", MODELS)
def test_gpu_trains_and_ranks_like_the_cpu(name, demo):
    training = trained(name, demo, 2, trainer__accelerator="gpu")
    model = training.model
    assert model.device.type == "cuda"
    on_gpu, recall = all_scores(model).cpu(), model.evaluate(demo.valid).metrics["recall@20"]
    model.cpu()
    close = torch.isclose(all_scores(model), on_gpu, rtol=1e-3, atol=1e-4)
    assert close.float().mean() > 0.98  # rounding may change a choice of neighbours
    assert model.evaluate(demo.valid).metrics["recall@20"] == pytest.approx(recall, abs=0.01)
