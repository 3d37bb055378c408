from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from essaygrader.marking.sightings import note_seen
from essaygrader.pages.lookups import teachers_exam
from essaygrader.pages.request import Request
from essaygrader.results.final_check import final_check

MOST_LISTED = 200


@require_safe
def show(request: Request, exam_id: int) -> HttpResponse:
    exam = teachers_exam(request, exam_id)
    checks = final_check(exam, request.user)
    [far_off] = (check.items[:MOST_LISTED] for check in checks if check.key == "slips")
    slips = [item.outcome for item in far_off if item.outcome]
    note_seen(request.user, slips, machine={outcome.essay_id for outcome in slips})
    listed = [(check, check.items[:MOST_LISTED], len(check.items[MOST_LISTED:])) for check in checks]
    return render(request, "teacher/results/final_check.html", {"exam": exam, "checks": listed})
