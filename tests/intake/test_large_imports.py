import pytest
from django.db import connection
from django.db.models import F

from essaygrader.exams.models import Essay
from essaygrader.formats import limits
from essaygrader.intake import seating
from essaygrader.intake.models import AwaitingRaters, LastImport, Upload
from essaygrader.marking.models import Assignment
from essaygrader.workers.housekeeping import Housekeeper

CLASS = "学籍番号,問1,問2\n" + "".join(f"{n},暑い。,寒い。\n" for n in range(5))


def test_too_many_essays_are_refused_before_any_preview(upload, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ESSAYS", 9)
    assert "has 10 essays, and one import takes 9" in upload(CLASS).text
    assert not Upload.objects.exists()


@pytest.fixture
def on_pause(monkeypatch):
    monkeypatch.setattr(seating, "SLICE", 4)
    return lambda action: monkeypatch.setattr(seating, "sleep", lambda _seconds: action())


@pytest.mark.django_db(transaction=True)
def test_others_may_write_between_slices_and_see_every_essay(upload, on_pause):
    seen = []
    on_pause(lambda: seen.append((connection.in_atomic_block, Essay.objects.count(), Assignment.objects.count())))
    upload(CLASS).confirm()
    assert seen == [(False, 10, 8), (False, 10, 16)]
    assert (Assignment.objects.count(), AwaitingRaters.objects.count()) == (20, 0)


@pytest.mark.django_db(transaction=True)
def test_what_a_stopped_server_left_is_finished_later(upload, on_pause):
    on_pause(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        upload(CLASS).confirm()
    on_pause(lambda: None)
    Housekeeper().tidy()
    assert Assignment.objects.count() == 8
    LastImport.objects.update(at=F("at") - seating.ABANDONED_AFTER)
    Housekeeper().tidy()
    assert Assignment.objects.count() == 20
