"""The folder that `corpus build` writes: JSON and plain arrays, so that opening one can run no code."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from scoring.types import Options, Prompt, ResourceError

VERSION = 1
MANIFEST = "corpus.json"
FREQUENCIES = "document-frequency.json"
TOPICS = "topics.npz"
VECTORS = "vectors.bin"


@dataclass(frozen=True)
class Corpus:
    folder: Path
    language: str
    dictionary: str
    documents: int
    built: str
    """When. It also tells a rebuilt corpus from the one that is remembered."""

    @classmethod
    def open(cls, folder: Path | str) -> "Corpus":
        folder = Path(folder).expanduser()
        try:
            fields = dict(json.loads((folder / MANIFEST).read_bytes()))
            if fields.pop("version", None) != VERSION:
                raise ResourceError(f"The corpus in {folder} is in another version's format. Build it again.")
            return cls(folder, **fields)
        except (OSError, ValueError, TypeError) as error:
            raise ResourceError(f"{folder} is not a corpus. Make one with `essaygrader corpus build`.") from error

    def write_manifest(self) -> None:
        fields = {"version": VERSION, **asdict(self)}
        del fields["folder"]
        (self.folder / MANIFEST).write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")

    def document_frequencies(self) -> dict[str, int]:
        try:
            return json.loads((self.folder / FREQUENCIES).read_bytes())
        except (OSError, ValueError) as error:
            raise ResourceError(f"{self.folder / FREQUENCIES} cannot be read. Build the corpus again.") from error

    def has(self, name: str) -> bool:
        """Whether it has TOPICS, or VECTORS. A corpus made from a frequency table alone has neither."""
        return (self.folder / name).is_file()


def corpus_for(prompt: Prompt, options: Options) -> Corpus | None:
    """The options' corpus, if it is in the prompt's language."""
    if options.corpus is None:
        return None
    corpus = Corpus.open(options.corpus)
    if corpus.language != prompt.language:
        return None
    if corpus.language == "ja" and corpus.dictionary != str(options.dictionary):
        raise ResourceError(
            f"The corpus in {corpus.folder} was built with the dictionary {corpus.dictionary}, whose words differ "
            f"from those of {options.dictionary}. Use that dictionary, or build the corpus again."
        )
    return corpus
