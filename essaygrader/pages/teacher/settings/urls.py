from django.urls import path

from essaygrader.pages.teacher.settings import history, settings

urlpatterns = [
    path("exams/<int:exam_id>/settings/", settings.settings, name="settings"),
    path("exams/<int:exam_id>/lock/", settings.lock, name="lock"),
    path("exams/<int:exam_id>/unlock/", settings.unlock, name="unlock"),
    path("exams/<int:exam_id>/archive/", settings.archive, name="archive"),
    path("exams/<int:exam_id>/copy/", settings.copy, name="copy"),
    path("exams/<int:exam_id>/delete/", settings.delete, name="delete_exam"),
    path("exams/<int:exam_id>/history/", history.history, name="history"),
]
