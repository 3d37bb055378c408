from django.urls import path
from django.views.generic import TemplateView

PLACEHOLDER = TemplateView.as_view(template_name="base.html")
app_name = "exams"
urlpatterns = [
    path("exams/<int:exam_id>/", PLACEHOLDER, name="exam"),
    path("prompts/<int:prompt_id>/", PLACEHOLDER, name="prompt"),
    path("essays/<int:essay_id>/edit/", PLACEHOLDER, name="edit_essay"),
    path("prompts/<int:prompt_id>/essays/new/", PLACEHOLDER, name="add_essay"),
    path("prompts/<int:prompt_id>/edit/", PLACEHOLDER, name="edit_prompt"),
]
