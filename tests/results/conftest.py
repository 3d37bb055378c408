from tests.results.fixtures import english_rubric, marked, visit  # noqa: F401
