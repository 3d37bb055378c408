from django.urls import path

from essaygrader.pages.teacher.returning import disclosure, exports, notes, sheets, weeks

urlpatterns = [
    path("exams/<int:exam_id>/exports/", exports.exam_exports, name="exports"),
    path("exams/<int:exam_id>/exports/<slug:kind>.<slug:extension>", exports.download, name="download"),
    path("exams/<int:exam_id>/sheets/", sheets.sheets, name="sheets"),
    path("exams/<int:exam_id>/notes/", notes.notes, name="notes"),
    path("exams/<int:exam_id>/returns/", weeks.returns, name="returns"),
    path("prompts/<int:prompt_id>/return/", weeks.return_week, name="return_week"),
    path("prompts/<int:prompt_id>/feedback.zip", weeks.feedback_files, name="feedback_files"),
    path("exams/<int:exam_id>/disclosure/", disclosure.issue, name="disclosure"),
    path("exams/<int:exam_id>/disclosure/<int:event_id>/", disclosure.sheet, name="disclosed"),
]
