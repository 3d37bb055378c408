"""The methods by name. Each is imported when it is first asked for, because some take seconds to import."""

import re
from pkgutil import resolve_name

from scoring.method import Method
from scoring.types import InputError

CLASSES = {
    "auto": "scoring.auto:Auto",
    "wd": "scoring.published.overlap:Wd",
    "wdm": "scoring.published.overlap:Wdm",
    "wdidf": "scoring.published.overlap:WdIdf",
    "wdmidf": "scoring.published.overlap:WdmIdf",
    "lsi": "scoring.published.topics:Lsi",
    "lda": "scoring.published.topics:Lda",
    "wdvec": "scoring.published.wdvec:WdVec",
    "bert": "scoring.published.bert:Bert",
    "classifier": "scoring.published.classifier:Classifier",
    "jess": "scoring.published.jess:Jess",
    "crater": "scoring.published.crater:Crater",
}
METHODS = tuple(CLASSES)


def get_method(name: str) -> Method:
    """One of METHODS, or `bert-N`, which is `bert` without its top N layers."""
    if shortened := re.fullmatch(r"bert-([0-9]{1,2})", name):
        return resolve_name(CLASSES["bert"])(dropped_layers=int(shortened[1]))
    if name not in CLASSES:
        raise InputError(f"Unknown method {name!r}. Choose from: {', '.join(METHODS)}, or bert-N such as bert-2.")
    return resolve_name(CLASSES[name])()
