from django.urls import path

from essaygrader.results.views import essays, exports, gradebook, key_points, sheets

app_name = "results"
urlpatterns = [
    path("prompts/<int:prompt_id>/essays/", essays.essay_table, name="prompt"),
    path("essays/<int:essay_id>/", essays.essay_page, name="essay"),
    path("exams/<int:exam_id>/gradebook/", gradebook.gradebook, name="gradebook"),
    path("exams/<int:exam_id>/sheets/", sheets.sheets, name="sheets"),
    path("prompts/<int:prompt_id>/key-points/", key_points.review_key_points, name="key_points"),
    path("exams/<int:exam_id>/exports/", exports.exam_exports, name="exports"),
    path("exams/<int:exam_id>/exports/<slug:kind>.<slug:extension>", exports.download, name="download"),
    path("exports/", exports.all_exports, name="export_all"),
    path("exports/<slug:kind>.<slug:extension>", exports.download_all, name="download_all"),
]
