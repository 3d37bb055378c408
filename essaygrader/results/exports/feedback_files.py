"""A PDF for each student, in a zip that an LMS can share out."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping

from django.utils.translation import gettext as _

from essaygrader.accounts.models import User
from essaygrader.exams.models import Prompt
from essaygrader.formats.pdf_writing import Block, Run, write_pdf
from essaygrader.intake.scans.images import answer_jpeg
from essaygrader.intake.scans.models import Cut
from essaygrader.marking.models import Deduction
from essaygrader.marking.outcomes import Outcome
from essaygrader.marking.sightings import note_seen
from essaygrader.marking.visible import load_outcomes
from essaygrader.results.exports.files import safe_name
from essaygrader.results.feedback import Feedback, feedback_of

UNSAFE = str.maketrans(dict.fromkeys('\\/:*?"<>|', "-"))


def feedback_zip(prompt: Prompt, viewer: User, shows_key: bool, participants: Mapping[str, str] | None) -> bytes:
    """For each settled essay. With Moodle's `participants`, by student id, the files are named as it wants them."""
    outcomes = [each for each in load_outcomes([prompt], viewer) if each.is_settled]
    note_seen(viewer, outcomes)
    essays = prompt.essays.in_bulk()
    reasons = dict(Deduction.objects.filter(essay__prompt=prompt).values_list("essay", "reason"))
    cuts = defaultdict(list)
    for cut in Cut.objects.filter(essay__prompt=prompt).select_related("page", "area"):
        cuts[cut.essay_id].append(cut)
    output, taken = io.BytesIO(), set()
    with zipfile.ZipFile(output, "w") as archive:
        for outcome in outcomes:
            if outcome.essay_id not in essays or (participants is not None and outcome.code not in participants):
                continue
            text, reason = essays[outcome.essay_id].checked_text or "", reasons.get(outcome.essay_id, "")
            feedback = feedback_of(outcome, text, shows_key=shows_key, why_deducted=reason)
            blocks = _blocks(outcome, feedback, shows_key, cuts[outcome.essay_id])
            name = _file_name(outcome, participants)
            if name.casefold() in taken:
                name += f"-{outcome.student_id}"
            taken.add(name.casefold())
            archive.writestr(f"{name}.pdf", write_pdf(f"{prompt.exam} {prompt.label}", blocks, prompt.exam.language))
    return output.getvalue()


def _file_name(outcome: Outcome, participants: Mapping[str, str] | None) -> str:
    if participants is None:
        return "_".join([outcome.code.translate(UNSAFE), *[safe_name(outcome.name)] * bool(outcome.name)])
    # Moodle reads the number after the first underscore, and gives the student what follows the fourth.
    name = safe_name(outcome.name or outcome.code).replace("_", "-")
    return f"{name}_{participants[outcome.code]}_assignsubmission_file_feedback-{outcome.prompt.number}"


def _blocks(outcome: Outcome, feedback: Feedback, shows_key: bool, cuts: list[Cut]) -> Iterator[Block]:
    prompt = outcome.prompt
    yield Block([Run(f"{prompt.exam}  {prompt.heading}")], size=9)
    yield Block([Run(f"{outcome.code} {outcome.name}")], size=15)
    yield Block([Run(f"{_('Points earned')} {feedback.points}", is_red=True)], size=15)
    yield from _section(_("Question"), [prompt.question])
    if feedback.pieces or cuts:
        yield _heading(_("Your answer"))
        yield from (Block([], jpeg=answer_jpeg(cut)) for cut in cuts)
        runs = []
        for text, is_marked, numbers in feedback.pieces:
            runs += [Run(text, is_underlined=is_marked), Run(numbers, is_red=True, is_raised=True)]
        yield Block(runs, size=11.5)
    for number, remark in enumerate(feedback.remarks, 1):
        yield Block([Run(f"{number}. {remark}", is_red=True)])
    yield from _section(_("Scores"), [f"{line.sign} {line.label}\u3000{line.points}" for line in feedback.lines])
    yield from _section(_("Comment"), feedback.comments)
    if shows_key:
        yield from _section(_("Model answers"), prompt.model_answers)
        yield from _section(_("Key points"), [] if prompt.scheme.key_points else prompt.key_points)


def _section(heading: str, paragraphs: list[str]) -> list[Block]:
    return [_heading(heading), *(Block([Run(text)]) for text in paragraphs)] if paragraphs else []


def _heading(text: str) -> Block:
    return Block([Run(f"■ {text}")], size=9, space_before=14)
