from tests.intake.conftest import upload  # noqa: F401
from tests.term.fixtures import course, students, week  # noqa: F401
