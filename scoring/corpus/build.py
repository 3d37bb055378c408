"""Building a corpus. The texts are analysed once, into a file of words that each model then streams."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from scoring.corpus import sources
from scoring.corpus.folder import FREQUENCIES, MANIFEST, TOPICS, VECTORS, Corpus
from scoring.models import topics
from scoring.models.vectors import train_vectors
from scoring.text import Analyser
from scoring.text.idf import counted_idf
from scoring.types import InputError, Progress

MOST_WORDS_COUNTED = 2_000_000
MOST_TOPIC_WORDS = 50_000
# A corpus of fewer documents keeps even the words that it has only once.
SMALL = 100
EPOCHS = 5
STAGING = ".building-"


def build_corpus(
    paths: Sequence[Path], folder: Path, language: str, dictionary: str, progress: Progress, *, idf_only: bool = False
) -> Corpus:
    """Make or replace the corpus in `folder`. If one of `paths` is a frequency table, idf comes from it."""
    tables = [path for path in paths if sources.is_table(path)]
    if len(tables) > 1:
        raise InputError("Give one frequency table at most.")
    files = sources.text_files([path for path in paths if path not in tables])
    _prepare(folder)
    analyser = Analyser(language, dictionary)
    with TemporaryDirectory(dir=folder, prefix=STAGING) as name:
        staging = Path(name)
        imported = _import_table(tables[0], analyser, progress) if tables else None
        texts = _analyse(sources.documents(files, language, progress), analyser, staging / "words")
        if texts.documents < 2 and len(paths) > len(tables):
            raise InputError("A corpus needs two or more documents with words in them. A text file is one document.")
        documents, frequencies = imported or (texts.documents, texts.frequencies)
        corpus = Corpus(staging, language, str(dictionary), documents, datetime.now(UTC).isoformat())
        (staging / FREQUENCIES).write_text(json.dumps(frequencies, ensure_ascii=False), encoding="utf-8")
        if texts.documents and not idf_only:
            _fit_topics(texts, corpus, progress)
            _fit_vectors(texts, corpus, progress)
        corpus.write_manifest()
        # Only now is an earlier corpus touched. The manifest goes last, as the sign of a whole corpus.
        for part in (MANIFEST, TOPICS, VECTORS):
            (folder / part).unlink(missing_ok=True)
        for part in filter(corpus.has, (FREQUENCIES, TOPICS, VECTORS, MANIFEST)):
            (staging / part).replace(folder / part)
    return replace(corpus, folder=folder)


@dataclass(frozen=True)
class _Texts:
    path: Path
    documents: int
    words: int
    frequencies: Mapping[str, int]


@dataclass
class _Passes:
    """The analysed documents, which can be read any number of times, and report how far that has come."""

    texts: _Texts
    stage: str
    expected: int
    progress: Progress
    read: int = 0

    def __iter__(self) -> Iterator[list[str]]:
        with self.texts.path.open(encoding="utf-8") as lines:
            for line in lines:
                yield line.split()
                self.read += 1
                self.progress(self.stage, self.read, self.expected * self.texts.documents)


def _prepare(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in folder.iterdir() if not path.name.startswith(".")}
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be made: {error.strerror}.") from error
    if names and not names & {MANIFEST, FREQUENCIES}:
        raise InputError(f"{folder} holds other files. Choose a new or empty folder, or an earlier corpus.")


def _analyse(documents: Iterable[str], analyser: Analyser, path: Path) -> _Texts:
    frequencies: Counter[str] = Counter()
    count = total = 0
    with path.open("w", encoding="utf-8") as output:
        for words in filter(None, map(analyser.words, documents)):
            print(*words, file=output)
            count, total = count + 1, total + len(words)
            frequencies.update(dict.fromkeys(words, 1))
            if len(frequencies) > MOST_WORDS_COUNTED:
                frequencies = Counter(dict(frequencies.most_common(MOST_WORDS_COUNTED // 2)))
    return _Texts(path, count, total, frequencies)


def _import_table(path: Path, analyser: Analyser, progress: Progress) -> tuple[int, dict[str, int]]:
    """A table lists spellings, and idf is by lemma. The spellings of a lemma are taken to occur independently."""
    total, spellings = 0, []
    for spelling, documents in sources.table_rows(path, progress):
        if spelling == sources.TOTAL:
            total = documents
        elif documents:
            words = analyser.words(spelling)
            spellings.append((words[0] if len(words) == 1 else spelling.casefold(), documents))
    if not spellings or total < max(documents for _, documents in spellings):
        raise InputError(f"{path} needs words, and a row {sources.TOTAL} that gives the number of all documents.")
    containing: dict[str, float] = {}
    for word, documents in spellings:
        earlier = containing.get(word, 0)
        containing[word] = earlier + documents * (1 - earlier / total)
    return total, {word: round(documents) for word, documents in containing.items()}


def _fit_topics(texts: _Texts, corpus: Corpus, progress: Progress) -> None:
    fewest = 1 if texts.documents < SMALL else 2
    idf = counted_idf(corpus)
    commonest = Counter(texts.frequencies).most_common(MOST_TOPIC_WORDS)
    words = [word for word, documents in commonest if documents >= fewest and idf(word) > 0]
    if not words:
        raise InputError("No word tells these documents apart, so they give no topics.")
    vocabulary = topics.Vocabulary(words, list(map(idf, words)))
    once, repeatedly = (
        topics.Bags(vocabulary, _Passes(texts, stage, passes, progress), texts.documents)
        for stage, passes in (("lsi", 1), ("lda", topics.lda_passes(texts.documents)))
    )
    count = max(2, once.rank // 3)  # Related words share a topic only if topics are fewer than documents.
    arrays = topics.Lsi.fit(once, count) | topics.Lda.fit(repeatedly, count)
    topics.save(corpus.folder / TOPICS, vocabulary, arrays)


def _fit_vectors(texts: _Texts, corpus: Corpus, progress: Progress) -> None:
    documents = _Passes(texts, "vectors", 1 + EPOCHS, progress)
    train_vectors(documents, texts.words, 1 if texts.documents < SMALL else 2, EPOCHS, corpus.folder / VECTORS)
