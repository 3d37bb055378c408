"""gensim, which only some published methods need, and which not every Python has."""

from typing import Any

from scoring.types import ResourceError


def import_gensim() -> Any:
    try:
        import gensim
    except ImportError as error:
        raise ResourceError(
            "Topic models, word vectors and Wikipedia dumps need gensim, which is not installed. "
            "It comes with essaygrader on Python 3.11 to 3.13."
        ) from error
    return gensim
