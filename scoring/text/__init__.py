"""Characters, sentences, words and their weights. A dictionary is loaded only when Japanese words are asked for."""

from scoring.text.analyser import Analyser, Term, Token, analyser_for
from scoring.text.characters import count_characters, is_blank, normalise
from scoring.text.idf import idf_for
from scoring.text.splitting import key_points_of, sentence_spans, sentences

__all__ = [
    "Analyser",
    "Term",
    "Token",
    "analyser_for",
    "count_characters",
    "idf_for",
    "is_blank",
    "key_points_of",
    "normalise",
    "sentence_spans",
    "sentences",
]
