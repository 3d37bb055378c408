from django.urls import path

from essaygrader.exams.views import essays, exams, prompts, references

app_name = "exams"
urlpatterns = [
    path("exams/new/", exams.new_exam, name="new_exam"),
    path("exams/<int:exam_id>/", exams.overview, name="exam"),
    path("exams/<int:exam_id>/references/new/", references.add, name="add_reference"),
    path("references/<int:reference_id>/", references.edit, name="edit_reference"),
    path("references/<int:reference_id>/delete/", references.delete, name="delete_reference"),
    path("exams/<int:exam_id>/prompts/new/", prompts.add, name="add_prompt"),
    path("prompts/<int:prompt_id>/", prompts.show, name="prompt"),
    path("prompts/<int:prompt_id>/edit/", prompts.edit, name="edit_prompt"),
    path("prompts/<int:prompt_id>/delete/", prompts.delete, name="delete_prompt"),
    path("prompts/<int:prompt_id>/essays/new/", essays.add, name="add_essay"),
    path("essays/<int:essay_id>/edit/", essays.edit, name="edit_essay"),
    path("essays/<int:essay_id>/delete/", essays.delete, name="delete_essay"),
    path("essays/<int:essay_id>/promote/", essays.promote, name="promote"),
]
