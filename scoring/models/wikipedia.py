"""The articles of a Wikipedia dump, as plain text."""

import re
from collections.abc import Iterator
from typing import IO

from scoring.models.research import import_gensim

REDIRECT = re.compile(r"\s*[#＃](REDIRECT|転送|リダイレクト)", re.IGNORECASE)
MAIN_NAMESPACE = ("0",)


def articles(dump: IO[bytes]) -> Iterator[str]:
    wiki = import_gensim().corpora.wikicorpus
    for _, markup, _ in wiki.extract_pages(dump, filter_namespaces=MAIN_NAMESPACE):
        if markup and not REDIRECT.match(markup):
            yield wiki.filter_wiki(markup)
