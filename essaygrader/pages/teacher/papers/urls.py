from django.urls import path

from essaygrader.pages.teacher.papers import typing_in, uploads

urlpatterns = [
    path("exams/<int:exam_id>/upload/", uploads.start, name="upload"),
    path("exams/<int:exam_id>/upload/template/", uploads.template, name="upload_template"),
    path("exams/<int:exam_id>/upload/undo/", uploads.undo, name="undo_import"),
    path("exams/<int:exam_id>/upload/<uuid:upload_id>/", uploads.preview, name="preview"),
    path("prompts/<int:prompt_id>/essays/new/", typing_in.add, name="add_essay"),
    path("essays/<int:essay_id>/edit/", typing_in.edit, name="edit_essay"),
    path("essays/<int:essay_id>/delete/", typing_in.delete, name="delete_essay"),
    path("essays/<int:essay_id>/promote/", typing_in.promote, name="promote"),
]
