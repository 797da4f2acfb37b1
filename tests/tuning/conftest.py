import gc

import pytest


@pytest.fixture(autouse=True)
def quick_collections():
    """Workers collect garbage after each run; spare them the objects of the whole test suite."""
    gc.freeze()
    yield
    gc.unfreeze()
