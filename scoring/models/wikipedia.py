"""The articles of a Wikipedia dump, as plain text."""

import re
from collections.abc import Iterator
from typing import IO

REDIRECT = re.compile(r"\s*[#＃](REDIRECT|転送|リダイレクト)", re.IGNORECASE)
MAIN_NAMESPACE = ("0",)


def articles(dump: IO[bytes]) -> Iterator[str]:
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    for _, markup, _ in extract_pages(dump, filter_namespaces=MAIN_NAMESPACE):
        if markup and not REDIRECT.match(markup):
            yield filter_wiki(markup)
