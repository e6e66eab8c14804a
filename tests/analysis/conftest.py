import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

settings.register_profile("analysis", deadline=None, derandomize=True, max_examples=20)
settings.load_profile("analysis")


@pytest.fixture(autouse=True, scope="module")
def limit_threads():
    """On matrices this small, a second BLAS thread costs more than it saves."""
    with threadpool_limits(1):
        yield
