"""An anonymised data folder for `essaygrader evaluate`, as a zip."""

import io
import json
import random
import zipfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from essaygrader.accounts.models import User
from essaygrader.exams.masking import Masker
from essaygrader.exams.models import Essay, Prompt, Reference
from essaygrader.exams.rubric import Axis
from essaygrader.marking.outcomes import Outcome
from essaygrader.results.rows import ListedStudent, load_records
from scoring.agreement import round_half_up

Line = dict[str, Any]


def data_folder(prompts: Sequence[Prompt], viewer: User) -> bytes:
    written = _masked_essays(prompts, viewer)
    references = dict(Reference.objects.filter(prompt__in=prompts).values_list("pk", "text"))
    exams = {pk: number for number, pk in enumerate(dict.fromkeys(prompt.exam_id for prompt in prompts), 1)}
    prompt_lines, answer_lines = [], []
    for prompt in prompts:
        prompt_id = f"q{prompt.number}" if len(exams) == 1 else f"e{exams[prompt.exam_id]}-q{prompt.number}"
        essays, axes = written[prompt.pk], _axes_by_name(prompt)
        # Shuffled afresh for each prompt, so that neither a roster nor another prompt tells whose an answer is.
        random.SystemRandom().shuffle(essays)
        promoted = [text for outcome, text in essays if outcome.is_model_answer]
        reference = references.get(prompt.reference_id or 0, "")
        prompt_lines.append({"prompt_id": prompt_id, **_prompt_line(prompt, axes, promoted, reference)})
        answers = [(outcome, text) for outcome, text in essays if not outcome.is_model_answer]
        answer_lines += [
            {"prompt_id": prompt_id, "answer_id": f"{prompt_id}-a{number}", "text": text, **_marks(outcome, axes)}
            for number, (outcome, text) in enumerate(answers, 1)
        ]
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, lines in (("prompts.jsonl", prompt_lines), ("answers.jsonl", answer_lines)):
            archive.writestr(name, "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines))
    return output.getvalue()


def _masked_essays(prompts: Sequence[Prompt], viewer: User) -> dict[int, list[tuple[Outcome, str]]]:
    """Every checked text, by prompt id. A name that the machine misread would not be masked."""
    records = load_records(prompts, viewer, machine=False)
    texts = dict(Essay.objects.filter(prompt__in=prompts, is_unchecked=False).written().values_list("pk", "text"))
    classes: dict[int, list[ListedStudent]] = defaultdict(list)
    for record in records:
        classes[record.student.exam_id].append(record.student)
    maskers = {exam_id: Masker(students) for exam_id, students in classes.items()}
    essays = defaultdict(list)
    for student, rows in records:
        for row in rows:
            if row.outcome and (text := texts.get(row.outcome.essay_id)):
                essays[row.prompt.pk].append((row.outcome, maskers[student.exam_id].mask(text, student)))
    return essays


def _axes_by_name(prompt: Prompt) -> dict[str, Axis]:
    """An axis takes the name of the machine axis that it follows, which is what `evaluate` looks for.

    A folder has one scale for a prompt, so the first such axis sets it, and axes on other scales are kept apart.
    """
    if not prompt.rubric_axes:
        return {"comprehension": prompt.total_axis}
    axes = sorted(prompt.rubric_axes, key=lambda axis: not axis.follows)
    named: dict[str, Axis] = {}
    for axis in axes:
        is_usable = axis.follows and axis.follows not in named and axis.scale == axes[0].scale
        named[axis.follows if is_usable else f"other_{axis.key}"] = axis
    return named


def _prompt_line(prompt: Prompt, axes: Mapping[str, Axis], promoted: list[str], reference: str) -> Line:
    first = next(iter(axes.values()))
    return {
        "language": prompt.exam.language,
        "title": prompt.title,
        "question": prompt.question,
        "model_answers": [*prompt.model_answers, *promoted],
        "reference_text": reference,
        "key_points": prompt.key_points,
        "synonyms": prompt.synonyms,
        **({"opinion": True} if prompt.is_opinion else {}),
        "min_score": first.low,
        "max_score": first.high,
        "max_chars": prompt.max_characters,
        "axes": {name: asdict(axis) for name, axis in axes.items()},
        **({"note": "Demo data: model-written and model-labelled."} if prompt.exam.is_demo else {}),
    }


def _marks(outcome: Outcome, axes: Mapping[str, Axis]) -> Line:
    """Marks given with another score in mind would flatter whatever is evaluated against them."""
    own = [mark.scores for mark in outcome.marks if mark.is_independent]
    line: Line = {
        "ratings": {name: [round_half_up(scores[axis.key]) for scores in own] for name, axis in axes.items() if own}
    }
    if outcome.decided and not (outcome.decision_assisted or outcome.is_credit):
        line["final"] = {name: round_half_up(outcome.decided[axis.key]) for name, axis in axes.items()}
        own.insert(0, outcome.decided)
    if own and outcome.prompt.scheme.key_points:
        line["points"] = [own[0][point.key] for point in outcome.prompt.scheme.key_points]
    return line
