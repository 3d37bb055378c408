"""Each method in a line. Equation numbers are those of Takeuchi et al. 2021."""

from django.utils.translation import gettext_lazy as _

DESCRIPTIONS = {
    "auto": _("Checks the key points, meaning and writing, and learns from the marks given to the other essays."),
    "wd": _("Counts every use of a word that the model answer has (equation 1)."),
    "wdm": _("Counts shared words, each at most as often as the model answer has it (equation 2)."),
    "wdidf": _("Counts shared words, giving rare ones more weight (equation 6)."),
    "wdmidf": _("Counts shared words by rarity, with repeats capped; the best in the paper (equation 7)."),
    "lsi": _("Compares the texts along directions of meaning found in a corpus (equations 8-14)."),
    "lda": _("Compares the mix of topics in the texts (equations 15-17)."),
    "wdvec": _("Compares the averages of the texts' word vectors (equations 18-19)."),
    "bert": _("Compares BERT's vectors of the whole texts (equations 20-21)."),
    "classifier": _("Trains BERT to tell this prompt from the exam's others, so it needs two (equations A.11-A.13)."),
    "jess": _("Scores content by latent semantics, and logic and writing by features of style (appendix A.3)."),
    "crater": _("Decides right or wrong from the words shared with an answer key (Ishioka, sections 3.2 and 4)."),
}

SLOW = frozenset({"wdvec", "bert", "classifier"})
"""They load a large model, which may have to be downloaded first."""
