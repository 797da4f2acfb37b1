import math
from statistics import median

import pytest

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
    ("spec", "value", "end"),
    [
        ({"distribution": "log_uniform_values", "min": 1e-4, "max": 1}, 1.2e-4, "low"),
        ({"distribution": "log_uniform_values", "min": 1e-4, "max": 1}, 0.01, None),
        ({"min": 0.0, "max": 1.0}, 0.99, "high"),
        ({"min": 0.0, "max": 1.0}, 0.01, None),  # nothing lies below 0
        ({"values": [1, 2, 3]}, 3, "high"),
        ({"values": [1, 2, 3]}, 1, None),  # nor below one layer
        ({"values": [4, 8, 16]}, 4, "low"),
        ({"values": ["sgd", "adam"]}, "sgd", None),
    ],
)
def test_a_value_at_an_open_end_of_its_range_is_reported(spec, value, end):
    sentences = space_of(x=spec).edges({"x": value})
    assert [f"at the {end} end" in sentence for sentence in sentences] == [True] * bool(end)
