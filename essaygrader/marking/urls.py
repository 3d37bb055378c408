from django.urls import path
from django.views.generic import TemplateView

PLACEHOLDER = TemplateView.as_view(template_name="base.html")
app_name = "marking"
urlpatterns = [
    path("exams/<int:exam_id>/raters/", PLACEHOLDER, name="raters"),
    path("exams/<int:exam_id>/rubric/", PLACEHOLDER, name="rubric"),
    path("prompts/<int:prompt_id>/rubric/", PLACEHOLDER, name="prompt_rubric"),
    path("exams/<int:exam_id>/third-readings/", PLACEHOLDER, name="disputes"),
    path("exams/<int:exam_id>/history/", PLACEHOLDER, name="history"),
    path("exams/<int:exam_id>/settings/", PLACEHOLDER, name="settings"),
    path("prompts/<int:prompt_id>/mark/", PLACEHOLDER, name="start"),
]
