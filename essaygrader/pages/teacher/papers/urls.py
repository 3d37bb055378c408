from django.urls import path

from essaygrader.pages.teacher.papers import links, texts, typing_in, uploads, weeks

urlpatterns = [
    path("exams/<int:exam_id>/upload/", uploads.start, name="upload"),
    path("exams/<int:exam_id>/upload/template/", uploads.template, name="upload_template"),
    path("exams/<int:exam_id>/upload/undo/", uploads.undo, name="undo_import"),
    path("exams/<int:exam_id>/upload/<uuid:upload_id>/", uploads.preview, name="preview"),
    path("prompts/<int:prompt_id>/essays/new/", typing_in.add, name="add_essay"),
    path("essays/<int:essay_id>/edit/", typing_in.edit, name="edit_essay"),
    path("essays/<int:essay_id>/delete/", typing_in.delete, name="delete_essay"),
    path("essays/<int:essay_id>/promote/", typing_in.promote, name="promote"),
    path("exams/<int:exam_id>/weeks/", weeks.all_weeks, name="weeks"),
    path("prompts/<int:prompt_id>/week/", weeks.one_week, name="week"),
    path("prompts/<int:prompt_id>/week/close/", weeks.close_week, name="close_week"),
    path("prompts/<int:prompt_id>/week/excuse/", weeks.excuse, name="excuse"),
    path("exams/<int:exam_id>/links/", links.links, name="links"),
    path("exams/<int:exam_id>/links/slips/", links.slips, name="slips"),
    path("exams/<int:exam_id>/links.<slug:extension>", links.link_table, name="link_table"),
    path("students/<int:student_id>/link/replace/", links.replace, name="replace_link"),
    path("students/<int:student_id>/link/try/", links.try_link, name="try_link"),
    path("exams/<int:exam_id>/texts/", texts.texts, name="texts"),
]
