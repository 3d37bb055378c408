from django.urls import path
from django.views.generic import TemplateView

from essaygrader.marking.views import raters, screen

PLACEHOLDER = TemplateView.as_view(template_name="base.html")
app_name = "marking"
urlpatterns = [
    path("prompts/<int:prompt_id>/mark/", screen.start, name="start"),
    path("prompts/<int:prompt_id>/my-marking/", screen.pile, name="pile"),
    path("prompts/<int:prompt_id>/phrases/", screen.phrases, name="phrases"),
    path("mark/<uuid:token>/", screen.mark, name="mark"),
    path("mark/<uuid:token>/save/", screen.save, name="save"),
    path("exams/<int:exam_id>/raters/", raters.raters, name="raters"),
    path("exams/<int:exam_id>/raters/invite/", raters.invite, name="invite"),
    path("exams/<int:exam_id>/raters/cancel-invitations/", raters.cancel_invitations, name="cancel_invitations"),
    path("exams/<int:exam_id>/raters/me/", raters.mark_too, name="mark_too"),
    path("exams/<int:exam_id>/raters/add/", raters.add_colleague, name="add_colleague"),
    path("exams/<int:exam_id>/raters/reassign/", raters.reassign, name="reassign"),
    path("exams/<int:exam_id>/raters/<int:user_id>/duties/", raters.change_duties, name="change_duties"),
    path("exams/<int:exam_id>/raters/<int:user_id>/remove/", raters.remove, name="remove_rater"),
    path("join/<str:token>/", raters.join, name="join"),
    path("exams/<int:exam_id>/rubric/", PLACEHOLDER, name="rubric"),
    path("prompts/<int:prompt_id>/rubric/", PLACEHOLDER, name="prompt_rubric"),
    path("exams/<int:exam_id>/third-readings/", PLACEHOLDER, name="disputes"),
    path("exams/<int:exam_id>/history/", PLACEHOLDER, name="history"),
    path("exams/<int:exam_id>/settings/", PLACEHOLDER, name="settings"),
]
