from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from essaygrader.exams.essays import delete_essay, use_as_model_answer
from essaygrader.exams.locking import require_unlocked
from essaygrader.intake.typing_in import ClashError, WhoseError, add_essay, correct_essay
from essaygrader.pages.lookups import papers_essay, papers_prompt, teachers_essay
from essaygrader.pages.request import Request
from essaygrader.pages.teacher.papers.forms import EssayForm
from essaygrader.pages.teacher.papers.texts import onward


def add(request: Request, prompt_id: int) -> HttpResponse:
    prompt = papers_prompt(request, prompt_id)
    require_unlocked(prompt.exam)
    form = EssayForm(prompt.exam, request.POST or None, initial={"code": request.GET.get("code")})
    if form.is_valid():
        try:
            student = add_essay(prompt, request.user, request.POST, **form.cleaned_data)
        except ClashError as error:
            form.add_error(None, str(error))
        except WhoseError as error:
            form.ask_whose(error.doubt)
        else:
            messages.success(request, _("The essay of %(student)s was added.") % {"student": student})
            if "another" in request.POST:
                return redirect("teacher:add_essay", prompt.pk)
            return onward(request, prompt.exam, "teacher:essays", prompt.pk)
    return render(request, "teacher/papers/essay_form.html", {"prompt": prompt, "form": form})


def edit(request: Request, essay_id: int) -> HttpResponse:
    essay = papers_essay(request, essay_id)
    require_unlocked(essay.prompt.exam)
    initial = {"code": essay.student.code, "name": essay.student.name, "text": essay.text}
    form = EssayForm(essay.prompt.exam, request.POST or None, initial=initial)
    if form.is_valid():
        try:
            is_current = request.POST.get("revision") == essay.version
            correct_essay(essay, request.user, request.POST, is_current, **form.cleaned_data)
        except ClashError as error:
            form.add_error(None, str(error))
        except WhoseError as error:
            form.ask_whose(error.doubt)
        else:
            messages.success(request, _("Saved."))
            if essay.characters and not form.cleaned_data["text"].strip() and essay.assignments.confirmed().exists():
                messages.warning(request, _("This essay was already marked. Its marks do not count while it is blank."))
            return onward(request, essay.prompt.exam, "teacher:essay", essay.pk)
    return render(request, "teacher/papers/essay_form.html", {"prompt": essay.prompt, "essay": essay, "form": form})


@require_POST
def delete(request: Request, essay_id: int) -> HttpResponse:
    essay = teachers_essay(request, essay_id)
    delete_essay(essay, request.user)
    messages.success(request, _("The essay of %(student)s was deleted.") % {"student": essay.student})
    return redirect("teacher:essays", essay.prompt_id)


@require_POST
def promote(request: Request, essay_id: int) -> HttpResponse:
    essay = teachers_essay(request, essay_id)
    use_as_model_answer(essay, request.POST.get("wanted") == "1" and bool(essay.checked_length), request.user)
    return redirect("teacher:essay", essay.pk)
