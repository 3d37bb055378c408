import cv2
import numpy as np
import pytest

from essaygrader.intake.scans import sorting
from essaygrader.intake.scans.images import answer_image
from essaygrader.intake.scans.importing import Answer, import_papers, take_back
from essaygrader.intake.scans.models import Area, Cut, SideFit
from essaygrader.intake.scans.owners import Owners
from essaygrader.intake.scans.sorting import papers_of
from essaygrader.intake.typing_in import ClashError
from tests.factories import add_essays, make_prompt, rate
from tests.handwriting.sheets import Sheet
from tests.intake.scans.helpers import (
    CODES,
    NAME,
    TEXTS,
    answer_area,
    back,
    blank,
    confirm,
    draw,
    faults,
    front,
    numbers,
    scan,
    work,
)
from tests.marking.helpers import outcome_of


@pytest.fixture
def two_sided(exam, prompt, roster):
    def make(*later_pages):
        stack = scan(exam, [front(0), back(0), *later_pages])
        return draw(stack, answer_area(prompt), answer_area(make_prompt(exam), side=1))

    return make


def page(stack, number):
    return stack.pages.get(number=number)


def test_an_upturned_page_is_turned_and_swapped_pages_are_found(two_sided):
    stack = two_sided(np.rot90(front(1), 2), back(1), back(2), front(2))
    assert (page(stack, 3).turn, faults(stack)) == (2, [0, 0, 2])
    sorting.swap(page(stack, 5), 6)
    assert (numbers(stack), faults(stack)) == ([[1, 2], [3, 4], [6, 5]], [0, 0, 0])


def test_a_missing_page_is_found_and_later_filled(two_sided, exam):
    stack = two_sided(front(1), front(2), back(2))
    assert faults(stack) == [0, 1, 2]
    assert [claim.code for claim in confirm(stack, ["", CODES[1]]).refused] == [CODES[1]]
    sorting.note_missing(page(stack, 3), is_after=True)
    assert (numbers(stack), faults(stack)) == ([[1, 2], [3, None], [4, 5]], [0, 1, 0])
    scan(exam, [back(1)], stack)
    sorting.swap(stack.pages.get(file=None), 6)
    assert (numbers(stack), faults(stack)) == ([[1, 2], [3, 6], [4, 5]], [0, 0, 0])


def test_blank_backs_and_an_extra_page_are_left_out(two_sided):
    stack = two_sided(blank(), back(2), front(1), blank(), back(1))
    assert sorting.leave_out_blanks(stack) == 2
    sorting.leave_out(page(stack, 4))
    assert (numbers(stack), faults(stack)) == ([[1, 2], [5, 7]], [0, 0])
    sorting.put_back(page(stack, 4))
    assert numbers(stack)[1] == [4, 5]


def test_a_first_page_does_not_pass_for_a_bare_second_one(exam, prompt):
    bare = [np.vstack([np.full_like(front(n)[:400], 240), front(n)[400:]]) for n in range(3)]
    stack = draw(scan(exam, [front(0), bare[0], front(1), front(2), bare[1], bare[2]]), answer_area(prompt, side=1))
    assert faults(stack) == [0, 1, 1]


def test_where_the_sides_look_alike_an_uneven_count_casts_doubt_on_all(exam, prompt):
    stack = draw(scan(exam, [back(0), back(1), back(2)]), answer_area(prompt, side=1))
    assert faults(stack) == [1, 2]


@pytest.mark.parametrize("texts", [TEXTS, ["", "", "あ"]])
def test_plain_paper_has_no_form_to_differ_from(exam, prompt, texts):
    stack = draw(scan(exam, [Sheet().plain(text).scanned() for text in texts]), answer_area(prompt))
    assert (faults(stack), {each.turn for each in stack.pages.all()}) == ([0, 0, 0], {0})


def test_writing_outside_the_areas_is_not_taken_for_print(exam, prompt):
    texts = [(text * 30)[:length] for text, length in zip([*TEXTS, ""], (400, 380, 300, 0), strict=True)]
    stack = scan(exam, [Sheet(seed=n).grid(text, vertical=True).scanned() for n, text in enumerate(texts)])
    assert faults(draw(stack, answer_area(prompt, box=[0.05, 0.15, 0.2, 0.3]))) == [0] * 4


def shows_the_name(cut):
    return bool(cv2.dilate(answer_image(cut), np.ones((6, 6), np.uint8)).min() < 25)


def test_the_name_is_painted_over_however_the_page_lay(exam, prompt, roster):
    stack = scan(exam, [front(0), np.rot90(front(1), 2), np.rot90(front(2))])
    draw(stack, Area(side=0, kind="hidden", box=NAME), answer_area(prompt, box=[0, 0.11, 1, 1]))
    assert confirm(stack, CODES).papers == 3
    assert list(map(shows_the_name, Cut.objects.all())) == [False] * 3
    stack.areas.filter(kind="hidden").delete()
    assert list(map(shows_the_name, Cut.objects.all())) == [True] * 3


def test_so_it_is_on_a_page_that_was_imported_in_the_place_of_another(exam, prompt, roster, teacher):
    stack = scan(exam, [front(0), back(0), back(1), front(1)])
    draw(stack, Area(side=0, kind="hidden", box=NAME), answer_area(prompt, side=1, box=[0, 0.11, 1, 1]))
    swapped = papers_of(stack)[1]
    import_papers(stack, {swapped.key: Answer(CODES[1], Owners(stack).typed(swapped, CODES[1]).consent)}, teacher)
    assert (Cut.objects.get().page.number, shows_the_name(Cut.objects.get())) == (4, False)
    stack.areas.filter(kind="hidden").delete()
    assert shows_the_name(Cut.objects.get())


def proposals(stack, *readings):
    for each, (code, is_sure) in zip(stack.pages.all(), readings, strict=True):
        each.fits = [SideFit(True, code=code, is_sure=is_sure)]
        each.save()
    claims = Owners(stack).proposed(papers_of(stack))
    return [(each.paper.numbers, each.code, each.is_doubtful, [s.code for s in each.offers]) for each in claims]


def test_only_an_id_that_is_on_the_roster_once_is_filled_in(stack):
    assert proposals(stack, (CODES[0], True), (CODES[1], False), ("240889", True)) == [
        ("3", "", True, [CODES[2]]),
        ("2", CODES[1], True, []),
        ("1", CODES[0], False, []),
    ]
    assert proposals(stack, (CODES[0], True), (CODES[0], True), ("", False)) == [
        ("1", "", True, [CODES[0]]),
        ("2", "", True, [CODES[0]]),
        ("3", "", True, []),
    ]


def test_an_unknown_or_repeated_id_is_not_imported_unasked(stack, prompt, teacher):
    done = confirm(stack, [CODES[0], CODES[0], "999"])
    assert (done.papers, len(done.refused), prompt.essays.count()) == (0, 3, 0)
    stranger = done.refused[2]
    assert import_papers(stack, {stranger.paper.key: Answer("999", stranger.consent)}, teacher).papers == 1
    assert prompt.essays.get().student.code == "999"


def test_a_page_left_open_confirms_nothing_that_has_changed(stack, prompt, teacher):
    answers = {paper.key: Answer(code) for paper, code in zip(papers_of(stack), CODES, strict=True)}
    sorting.turn_page(page(stack, 1), 2)
    work()
    assert import_papers(stack, answers, teacher) == (2, [], 1)
    assert import_papers(stack, answers, teacher) == (0, [], 3)
    assert faults(stack) == [1]
    with pytest.raises(ClashError):
        sorting.leave_out(page(stack, 2))


def test_imported_papers_go_to_raters_with_no_text(scanned):
    assert [(essay.characters, essay.assignments.count(), essay.cuts.count()) for essay in scanned] == [
        (None, 2, 1)
    ] * 3


def test_an_essay_that_was_typed_in_keeps_its_text(stack, prompt):
    [typed] = add_essays(prompt, ["入力済みの答案。"])
    confirm(stack, [typed.student.code])
    typed.refresh_from_db()
    assert (typed.text, typed.revision, typed.cuts.count()) == ("入力済みの答案。", 1, 1)


def test_a_second_scan_replaces_the_first_only_with_consent_and_marks_come_up_for_review(
    scanned, stack, teacher, raters
):
    rate(scanned[0], raters[0], 3)
    scan(stack.exam, [front(0)], stack)
    [claim] = confirm(stack, [CODES[0]]).refused
    import_papers(stack, {claim.paper.key: Answer(CODES[0], claim.consent)}, teacher)
    assert scanned[0].cuts.get().page.number == 4
    assert (outcome_of(scanned[0]).corrected_since_marked, page(stack, 1).is_left_out) == (True, True)


def test_taking_papers_back_loses_no_marks(scanned, stack, prompt, teacher, raters):
    rate(scanned[0], raters[0], 3)
    assert take_back(stack, page(stack, 1).paper, teacher) == [scanned[0]]
    assert take_back(stack, page(stack, 2).paper, teacher) == []
    work()
    assert (numbers(stack), prompt.essays.count()) == ([[2], [1]], 2)
    assert confirm(stack, CODES[:2]).papers == 2
    assert (scanned[0].cuts.get().page.number, len(outcome_of(scanned[0]).marks)) == (2, 1)
