from tests.term.fixtures import course, students, week  # noqa: F401
