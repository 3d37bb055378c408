"""An exam with something behind every URL, in which every text that a user typed looks like markup."""

from dataclasses import replace

from django.urls import URLResolver, get_resolver, reverse

from essaygrader.accounts.changes import issue_password_reset
from essaygrader.accounts.models import Invitation, Role, User
from essaygrader.autoscore.practice import request_practice
from essaygrader.autoscore.queueing import request_trial
from essaygrader.exams.authoring import add_member, add_reference
from essaygrader.exams.essays import enrol, save_essays
from essaygrader.exams.models import Exam, Member
from essaygrader.exams.rubric import four_axes, stored
from essaygrader.formats.archives import File
from essaygrader.intake.models import Upload
from essaygrader.intake.scans.models import Picture
from essaygrader.marking.allocation import add_rater
from essaygrader.marking.anchors import pin_anchor
from essaygrader.marking.decisions import decide, deduct
from essaygrader.marking.models import RaterInvitation
from essaygrader.results.disclosure import disclose
from essaygrader.term.links import links_of
from essaygrader.term.returning import return_essays
from essaygrader.term.weeks import change_week
from tests.factories import ANSWERS, make_exam, make_prompt, make_user, rate, run_jobs
from tests.handwriting.sheets import saved, shade
from tests.term.helpers import mark, write

MARKUP = "=\"' intruder=1></textarea><intruder>"
ACCOUNTS = {
    "admin": Role.ADMIN,
    "teacher": Role.TEACHER,
    "rater": Role.RATER,
    "other_rater": Role.RATER,
    "third_reader": Role.RATER,
    "outside_teacher": Role.TEACHER,
    "outside_rater": Role.RATER,
    "co_teacher": Role.TEACHER,
    "assistant": Role.RATER,
    "observer": Role.RATER,
}
OF_A_CLASS = (
    "weeks week close_week excuse links slips link_table replace_link try_link read_class term_table registrar "
    "returns return_week feedback_files"
)
"""The teacher's pages that a formal exam lacks."""


def routes(patterns=None, prefix=""):
    """Every URL's name, with the names of its parameters."""
    found = {}
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            found |= routes(each.url_patterns, f"{each.namespace}:" if each.namespace else prefix)
        else:
            found[f"{prefix}{each.name}"] = list(each.pattern.converters)
    return found


class World:
    def __init__(self):
        self.people = {name: make_user(name, role) for name, role in ACCOUNTS.items()}
        User.objects.update(name=MARKUP)
        for user in self.people.values():
            user.refresh_from_db()
        admin, teacher, rater, other_rater, third_reader, outside_teacher, outside_rater, *team = self.people.values()
        make_exam(outside_teacher, [outside_rater])

        exam = self.exam = make_exam(teacher, [rater, other_rater], title=MARKUP, blind=False)
        axes = [replace(axis, name=MARKUP, description=MARKUP, levels={"5": MARKUP}) for axis in four_axes()]
        Exam.objects.filter(pk=exam.pk).update(rubric=stored(axes))
        exam.refresh_from_db()
        add_rater(exam, third_reader, teacher, marks_essays=False, settles_disputes=True)
        for member in team:
            add_member(exam, member, Member.Role(member.username))
        reference = add_reference(exam, MARKUP, MARKUP)
        answer = f"都市の気温が高くなる{MARKUP}現象。"
        texts = {"title": MARKUP, "question": MARKUP, "model_answers": [answer], "key_points": [answer]}
        prompt = self.prompt = make_prompt(exam, reference=reference, **texts)
        disputed = self._mark_a_class(teacher, rater, other_rater)
        for author in (teacher, admin, self.people["co_teacher"]):
            request_trial(prompt, author, answer)
        week, self.links = self._run_a_week(texts, team)
        run_jobs()

        table = f"学籍番号\t氏名\t回答\n{MARKUP}\t{MARKUP}\t{answer}\n"
        upload = Upload(exam=exam, user=teacher, kind=Upload.Kind.ESSAYS)
        upload.files = [File(f"{MARKUP.replace('/', '')}.tsv", table.encode())]
        upload.save()
        self.tokens = {
            "welcome": Invitation.issue(role=Role.RATER),
            "reset": issue_password_reset(rater, admin),
            "rater:join": RaterInvitation.issue(exam=exam, inviter=teacher),
        }
        exam.students.update(details={MARKUP: MARKUP})
        agreed = prompt.essays.get(anchors__isnull=False).student
        self.parameters = {
            "exam_id": exam.pk,
            "prompt_id": prompt.pk,
            "essay_id": disputed.pk,
            "reference_id": reference.pk,
            "user_id": rater.pk,
            "invitation_id": Invitation.objects.get().pk,
            "upload_id": upload.pk,
            "token": disputed.assignments.get(rater=rater).token,
            "member_id": exam.member_set.get(role=Member.Role.CO_TEACHER).pk,
            "event_id": disclose(exam, agreed, teacher, with_prompts=True, with_axes=True, rank_within=None).pk,
            **self._scan(disputed),
            "kind": "full",
            "extension": "csv",
        }
        self.of_the_class = {"exam_id": week.exam_id, "prompt_id": week.pk, "student_id": self.links["student"].pk}
        self.of_the_class["cut_token"] = self._scan(week.essays.get())["cut_token"]

    def _scan(self, essay):
        """A paper that is imported for this essay, and one that waits."""
        stack = essay.prompt.exam.stacks.create(title=MARKUP, revision=1)
        stack.files.create(name=MARKUP, size=1, state="failed", problem={"en": MARKUP, "ja": MARKUP})
        file = stack.files.create(name=MARKUP, size=1, state="read")
        done, waiting = (stack.pages.create(file=file, number=n, position=n, fits=[[True]]) for n in (1, 2))
        Picture.objects.bulk_create(Picture(page=each, jpeg=saved([shade(240)], "JPEG")) for each in (done, waiting))
        stack.pages.filter(number=1).update(paper=done.pk)
        stack.samples = [[done.pk, 0]]
        stack.save()
        area = stack.areas.create(side=0, kind="answer", prompt=essay.prompt, layout="ruled", box=[0, 0, 1, 1])
        cut = essay.cuts.create(page=done, area=area, stored_lines=[])
        return {"stack_id": stack.pk, "page_id": waiting.pk, "cut_token": cut.token}

    def _run_a_week(self, texts, team):
        """A class with the same team, in which one student has practised, been marked, and revised."""
        teacher, rater = self.people["teacher"], self.people["rater"]
        course = make_exam(teacher, [rater], title=MARKUP, mode=Exam.Mode.WEEKLY)
        for member in team:
            add_member(course, member, Member.Role(member.username))
        week = make_prompt(course, **texts)
        hints = dict.fromkeys(week.key_points, MARKUP)
        change_week(week, teacher, takes_hand_ins=True, most_attempts=3, practice_tries=2, hints=hints)
        student, _other = enrol(course, {f"{MARKUP}{n}": MARKUP for n in range(2)}, on_roster=True).values()
        for text in (MARKUP, MARKUP * 2):
            write(week, student, text)
            mark(week, student, 3, feedback=MARKUP, remarks=[{"start": 0, "quote": MARKUP, "text": MARKUP}])
            return_essays(week, True, teacher)
        request_practice(week, student, MARKUP)
        return week, dict(zip(("student", "other_student"), links_of(course), strict=True))

    def _mark_a_class(self, teacher, rater, other_rater):
        students = enrol(self.exam, {f"{MARKUP}{n}": MARKUP for n in range(5)}).values()
        texts = {student: MARKUP + answer["text"] for student, answer in zip(students, ANSWERS, strict=False)}
        save_essays(self.prompt, texts, teacher)
        disputed, decided, agreed, corrected, _unmarked = self.prompt.essays.order_by("pk")
        for essay, scores in {disputed: (1, 5), decided: (5, 1), agreed: (4, 4), corrected: (2, 2)}.items():
            rate(essay, rater, scores[0], MARKUP)
            rate(essay, other_rater, scores[1], MARKUP)
        decide(decided, {axis.key: 3 for axis in self.prompt.axes}, MARKUP, teacher)
        deduct(disputed, 1, MARKUP, teacher)
        pin_anchor(agreed, self.prompt.axes[0], 4, MARKUP, teacher)
        save_essays(self.prompt, {corrected.student: corrected.text + MARKUP}, teacher)
        self.exam.phrases.create(author=rater, text=MARKUP)
        return disputed

    def url(self, name):
        values = self.parameters | ({"token": self.tokens[name]} if name in self.tokens else {})
        if name.startswith("student:") or name.removeprefix("teacher:") in OF_A_CLASS.split():
            values |= self.of_the_class
        return reverse(name, kwargs={parameter: values[parameter] for parameter in routes()[name]})
