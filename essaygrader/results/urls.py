from django.urls import path
from django.views.generic import TemplateView

PLACEHOLDER = TemplateView.as_view(template_name="base.html")
app_name = "results"
urlpatterns = [
    path("exams/<int:exam_id>/gradebook/", PLACEHOLDER, name="gradebook"),
    path("exams/<int:exam_id>/exports/", PLACEHOLDER, name="exports"),
    path("exports/", PLACEHOLDER, name="export_all"),
    path("prompts/<int:prompt_id>/essays/", PLACEHOLDER, name="prompt"),
    path("essays/<int:essay_id>/", PLACEHOLDER, name="essay"),
]
