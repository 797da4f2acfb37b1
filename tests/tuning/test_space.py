import math
from statistics import median

import pytest

from lecf_bench.tuning.pruning import Halving
from lecf_bench.tuning.space import Space, read_parameter


def space_of(**specs):
    return Space({name: read_parameter(name, spec) for name, spec in specs.items()})


def test_draws_follow_their_distributions():
    space = space_of(
        log={"distribution": "log_uniform_values", "min": "1e-6", "max": 1},
        narrow={"min": 0.999, "max": 0.9999},
        signed={"min": -1.0, "max": 1.0},
        whole={"min": 2, "max": 4},
        stepped={"distribution": "q_uniform", "min": 0, "max": 64, "q": 16},
        mixed={"values": [[64, 32], None, "adam"]},
    )
    points = [space.draw(str(n), [], []) for n in range(100)]
    drawn = {name: [point[name] for point in points] for name in space.parameters}
    assert all(space.nearest(point) == point for point in points)
    assert 1e-4 < median(drawn["log"]) < 1e-2
    assert len(set(drawn["narrow"])) > 50
    assert min(drawn["signed"]) < -0.8 < 0.8 < max(drawn["signed"])
    assert set(drawn["whole"]) == {2, 3, 4}
    assert set(map(str, drawn["stepped"])) == {"0", "16", "32", "48", "64"}
    assert set(map(str, drawn["mixed"])) == {"[64, 32]", "None", "adam"}


def test_a_finite_space_is_used_up_without_repeats():
    space, taken = space_of(a={"values": [1, 2, 3]}, b={"values": [True, False, None]}), []
    for n in range(9):
        taken.append(space.draw(str(n), [(point, point["a"]) for point in taken], taken))
    assert sorted(map(str, taken)) == sorted(map(str, space.grid(0)))


def test_results_steer_the_search():
    space = space_of(lr={"distribution": "log_uniform_values", "min": 1e-8, "max": 1})
    results = [({"lr": 10.0**-power}, -abs(power - 7)) for power in range(9)]

    def distance(known):
        return median(abs(math.log10(space.draw(str(n), known, [])["lr"]) + 7) for n in range(20))

    assert distance(results) < 1.5 < distance([])


@pytest.mark.parametrize(
    ("spec", "bands"),
    [({"min_iter": 3}, (3, 9, 27)), ({"max_iter": 27, "s": 2}, (3, 9))],
)
def test_bands_are_those_of_wandb(spec, bands):
    assert Halving.read({"type": "hyperband", **spec}).bands[:3] == bands


def test_bands_count_epochs_not_validations():
    halving, curve = Halving((10, 20), 2), [(epoch, 0.1) for epoch in range(4, 30, 4)]
    assert [curve[n][0] for n in range(len(curve)) if halving.due(curve[: n + 1])] == [12, 20]


def test_a_trial_is_judged_against_others_at_the_same_epoch():
    halving, mine = Halving((10,), 2), [(10, 0.2)]
    late, short, weak = [(10, 0.1), (50, 0.9)], [(5, 0.3)], [(10, 0.1)]
    assert not halving.stops(mine, [])
    assert not halving.stops(mine, [late])
    assert halving.stops(mine, [short])
    assert not halving.stops(mine, [short, weak])
    assert halving.stops(mine, [short, short, weak])
