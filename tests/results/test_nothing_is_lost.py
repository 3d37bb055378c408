"""Imports, marks and changes of the rules, in any order: no text or confirmed mark goes unless a preview said so."""

from dataclasses import replace

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from essaygrader.accounts.models import Role
from essaygrader.exams.models import Essay, Exam, Prompt
from essaygrader.exams.rubric import Axis
from essaygrader.marking import allocation, decisions, lifecycle
from essaygrader.marking.consequences import Fate, attempt
from essaygrader.marking.drafts import Intent, Save, save_work
from essaygrader.marking.models import Assignment, ShelvedMark
from essaygrader.marking.policy import assignments_of
from essaygrader.marking.rubric_changes import change_rubric, change_scheme
from essaygrader.marking.trusted import load_trusted_outcomes
from tests.factories import make_exam, make_prompt, make_user
from tests.intake.conftest import PreviewPage
from tests.marking.helpers import url

NAMES = {"S1": "佐藤 花", "S2": "鈴木 蓮", "S10": "高橋 空"}
TEXTS = ["", "地表が熱をためるため。", "人工排熱が多いから。", "風が弱まることによる。"]
ROWS = st.dictionaries(st.sampled_from(list(NAMES)), st.tuples(st.booleans(), st.sampled_from(TEXTS)), min_size=1)
AXES = st.builds(
    Axis, key=st.sampled_from("abc"), name=st.just(""), high=st.sampled_from([3, 5]), weight=st.sampled_from([1, 2])
)
POINTS = st.fixed_dictionaries(
    {"key": st.sampled_from("pq"), "points": st.sampled_from([2, 3]), "partial": st.sampled_from([None, 1])}
)
PERSON = st.integers(0, 2)

unlocked = precondition(lambda self: not self.exam.locked_at)


def texts():
    return {essay.pk: (essay.student.code, essay.text) for essay in Essay.objects.written().select_related("student")}


def standing():
    outcomes = load_trusted_outcomes(Prompt.objects.select_related("exam"))
    return {each.essay_id: (each.status, each.points and round(each.points, 6)) for each in outcomes}


def counting():
    return {(seat.essay_id, seat.rater_name): seat.scores for seat in Assignment.objects.written().confirmed()}


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.undo = transaction.atomic()
        self.undo.__enter__()
        self.teacher, self.raters = make_user("teacher", Role.TEACHER), [make_user(name) for name in "XYZ"]
        exam = make_exam(self.teacher, self.raters[:2])
        change_rubric(exam, None, [Axis("a", "a"), Axis("b", "b")], self.teacher)
        self.prompt = make_prompt(exam, model_answers=[])
        self.client = Client(headers={"Accept-Language": "en"})
        self.client.force_login(self.teacher)
        self.given = {}

    def teardown(self):
        transaction.set_rollback(True)
        self.undo.__exit__(None, None, None)

    @property
    def exam(self):
        return Exam.objects.get()

    @initialize(draw=st.randoms())
    def begin(self, draw):
        self.upload(dict.fromkeys(["S1", "S2"], (False, TEXTS[1])), draw)
        for person in (0, 1):
            self.mark(person, Intent.CONFIRM, draw)
        assert len(self.given) == 4

    @unlocked
    @rule(rows=ROWS, draw=st.randoms())
    def upload(self, rows, draw):
        lines = [
            f"{code},{'別 人' if is_stranger else NAMES[code]},{text}" for code, (is_stranger, text) in rows.items()
        ]
        file = SimpleUploadedFile("class.csv", "\n".join(["学籍番号,氏名,問1", *lines]).encode())
        page = PreviewPage(
            self.client, self.client.post(url("teacher:upload", self.exam), {"files": file}, follow=True)
        )
        if not page.soup.select("#preview"):
            return
        for select in page.soup.select("#preview .notice select"):
            page.change({select["name"]: draw.choice([each["value"] for each in select.select("option")])})
        before, told = texts(), [row.text for row in page.soup.select(".changed tbody tr")]
        page.confirm(tick=True)
        after = texts()
        for pk, (code, text) in before.items():
            assert after.get(pk, (code, ""))[1] == text or any(code in row and text[:6] in row for row in told)

    @unlocked
    @rule(person=PERSON, intent=st.sampled_from(Intent), draw=st.randoms())
    def mark(self, person, intent, draw):
        for seat in assignments_of(self.raters[person]).order_by("essay"):
            scores = {axis.key: draw.choice(axis.scale) for axis in seat.essay.prompt.axes}
            save_work(seat, Save(intent, scores, "所見", seat.revision, seat.essay.revision), False)
            if intent is Intent.CONFIRM:
                self.given[seat.essay_id, seat.rater_id] = scores

    @unlocked
    @rule(axes=st.lists(AXES, min_size=1, unique_by=lambda axis: axis.key))
    def change_the_rubric(self, axes):
        self.agree_to(change_rubric, self.exam, None, [replace(axis, name=axis.key) for axis in axes], self.teacher)

    @unlocked
    @rule(points=st.lists(POINTS, unique_by=lambda point: point["key"]), uses_rubric=st.booleans())
    def change_the_scheme(self, points, uses_rubric):
        scheme = {"key_points": [each | {"description": each["key"]} for each in points], "uses_rubric": uses_rubric}
        self.agree_to(change_scheme, self.prompt, scheme, self.teacher)

    @unlocked
    @rule(gap=st.integers(1, 4), raters=st.integers(1, 2))
    def change_the_settings(self, gap, raters):
        self.agree_to(lifecycle.change_settings, self.exam, self.teacher, dispute_gap=gap, raters_per_essay=raters)

    @unlocked
    @rule(person=PERSON, change=st.sampled_from([allocation.add_rater, allocation.remove_rater]))
    def change_the_raters(self, person, change):
        self.agree_to(change, self.exam, self.raters[person], self.teacher)

    @unlocked
    @rule(draw=st.randoms())
    def send_back(self, draw):
        self.agree_to(decisions.send_back, draw.choice(Essay.objects.order_by("pk")), self.teacher)

    @rule()
    def lock_or_unlock(self):
        if self.exam.locked_at:
            lifecycle.unlock_exam(self.exam, self.teacher, "続き")
        else:
            self.agree_to(lifecycle.lock_exam, self.exam, self.teacher)

    def agree_to(self, change, *args, **fields):
        was, counted, written = standing(), counting(), texts()
        told = attempt(self.exam, self.teacher, lambda: change(*args, **fields), always_ask=True)
        assert (standing(), counting()) == (was, counted)
        assert attempt(self.exam, self.teacher, lambda: change(*args, **fields), told.digest) is None
        promised = {each.before.essay_id: (each.after.status, each.after.points) for each in told.essays}
        rounded = {pk: (status, points and round(points, 6)) for pk, (status, points) in promised.items()}
        assert (standing(), texts()) == (was | rounded, written)
        fates = {(each.before.essay_id, author): fate for each in told.essays for author, fate in each.fates}
        now = counting()
        for key, scores in counted.items():
            if key not in now:
                assert fates[key] in (Fate.REOPENED, Fate.SET_ASIDE)
            elif not scores.items() <= now[key].items():
                assert fates[key] is Fate.NARROWED

    @invariant()
    def every_raters_last_mark_is_kept_whole(self):
        kept = {(seat.essay_id, seat.rater_id): (seat.scores, seat.comment) for seat in Assignment.objects.confirmed()}
        kept |= {
            (row.essay_id, row.rater_id): (row.mark["scores"], row.mark["comment"]) for row in ShelvedMark.objects.all()
        }
        assert kept == {key: (scores, "所見") for key, scores in self.given.items()}


def test_no_text_or_confirmed_mark_disappears_unless_a_preview_said_so(db):
    quick = settings(max_examples=12, stateful_step_count=15, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(Term, settings=quick)
