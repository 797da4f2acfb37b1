"""A model whose results change needs a new revision, or its old runs would pass for new ones.

After raising `revision` in its YAML, run `python tests/test_revisions.py` to record the new one.
"""

import json
from pathlib import Path

import pytest
import torch
from support import all_scores, random_data, trained

from lecf_bench import resolve
from lecf_bench.modeling.registry import MODELS, code_of

FILE = Path(__file__).with_name("revisions.json")
KNOWN = json.loads(FILE.read_text())


def signature(name, settings):
    """Projections of its scores after three epochs, in float64 so that any machine agrees."""
    data = random_data(users=30, items=40, entities=90, relations=4, pairs=400, triples=200)
    trainer = {"precision": "64-true", "check_val_every_n_epoch": 3}
    training = trained(name, data, 3, model=settings, trainer=trainer)
    scores = all_scores(training.model).double()
    scores = (scores - scores.mean()).flatten() / scores.std()
    directions = torch.arange(len(scores)).outer(torch.arange(1.0, 7)).double().sin()
    return (scores @ directions).round(decimals=5).tolist()


@pytest.mark.parametrize("name", MODELS)
def test_results_are_those_of_the_revision(name):
    known = KNOWN.get(f"{name} {code_of(name)}")
    assert known, "Record this revision: python tests/test_revisions.py"
    found = signature(name, known["settings"])
    assert found == pytest.approx(known["scores"], abs=1e-3), f"Raise the revision of {name}."


if __name__ == "__main__":
    for name in MODELS:  # a recorded revision is never written again
        settings = vars(resolve(name).model)
        entry = {"scores": signature(name, settings), "settings": settings}
        KNOWN.setdefault(f"{name} {code_of(name)}", entry)
    lines = (f" {json.dumps(key)}: {json.dumps(KNOWN[key])}" for key in sorted(KNOWN))
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
