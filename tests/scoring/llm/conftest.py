import pytest

from scoring import Options


@pytest.fixture
def options(llm_server, request):
    """Readings are remembered by the model's name, so each test has its own."""
    return Options(encoder=None, entailment=None, llm_url=llm_server.url, llm_model=request.node.nodeid)
