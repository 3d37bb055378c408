from django.urls import path
from django.views.generic import TemplateView

PLACEHOLDER = TemplateView.as_view(template_name="base.html")
app_name = "agreement"
urlpatterns = [
    path("exams/<int:exam_id>/agreement/", PLACEHOLDER, name="exam"),
    path("prompts/<int:prompt_id>/agreement/", PLACEHOLDER, name="prompt"),
    path("prompts/<int:prompt_id>/methods/", PLACEHOLDER, name="methods"),
    path("exams/<int:exam_id>/second-reader/", PLACEHOLDER, name="second_reader"),
]
