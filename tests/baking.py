"""A fixture for the tests that import users' files."""

import pytest

from synthgen.assets import importing
from synthgen.assets.cache import cached
from synthgen.people.imported import packs


@pytest.fixture(scope="module", autouse=True)
def own_cache(tmp_path_factory):
    """So that every run bakes afresh, and leaves nothing in the user's cache."""
    cache = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        for module in (packs, importing):
            patch.setattr(module, "cached", lambda name, make: cached(str(cache / name), make))
        yield
