from django.urls import path

from essaygrader.exams.uploads.views import pages

app_name = "uploads"
urlpatterns = [
    path("exams/<int:exam_id>/upload/", pages.start, name="essays"),
    path("exams/<int:exam_id>/upload/template/", pages.template, name="template"),
    path("exams/<int:exam_id>/upload/<uuid:upload_id>/", pages.preview, name="preview"),
]
