"""A marking scheme as one is really written: 要素A 3点, 要素B 2点, 誤字 −1 (at most −2), 字数不足 0点."""

from essaygrader.exams.models import Prompt
from essaygrader.marking.marks import NewMark, confirm_marks
from essaygrader.marking.models import Assignment
from essaygrader.marking.rubric_changes import change_scheme
from tests.factories import make_prompt

A, B = "アスファルトが昼の熱をためる。", "エアコンや自動車の排熱が多い。"
SCHEME = {
    "uses_rubric": False,
    "key_points": [
        {"key": "a", "name": "要素A", "description": A, "points": 3, "partial": 1},
        {"key": "b", "name": "要素B", "description": B, "points": 2},
    ],
    "penalties": [
        {"key": "typo", "name": "誤字", "amount": 1, "cap": 2},
        {"key": "short", "name": "字数不足", "amount": None, "rule": "under"},
        {"key": "term", "name": "指定語句", "amount": 0.5, "rule": "terms", "terms": ["排熱"]},
    ],
}
BOTH, ONLY_A, ONLY_B, NEITHER, SHORT = TEXTS = [
    A + B,
    "都市ではアスファルトが昼の熱をためるからである。",
    "都市ではエアコンや自動車の排熱が多いからである。",
    "排熱のことはよく分からないが、とにかく夏は苦手だ。",
    "排熱が多いため。",
]


def make_scheme_prompt(exam, scheme=SCHEME, **fields):
    prompt = make_prompt(exam, **{"model_answers": [BOTH], "min_characters": 10, **fields})
    change_scheme(prompt, scheme, exam.teachers.first())
    return Prompt.objects.select_related("exam").get(pk=prompt.pk)


def tick(essay, rater, a, b, **counts):
    confirm_marks(
        essay.prompt, [NewMark(Assignment.objects.get(essay=essay, rater=rater), {"a": a, "b": b, **counts})], rater
    )
