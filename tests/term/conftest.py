import pytest

from tests.intake.conftest import upload  # noqa: F401
from tests.term.fixtures import course, students, week  # noqa: F401


@pytest.fixture
def exam(course):  # noqa: F811
    """What `upload` uploads to."""
    return course
