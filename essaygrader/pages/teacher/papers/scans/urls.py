from django.urls import path

from essaygrader.pages.teacher.papers.scans import answer_sheets, areas, confirming, proofreading, sorting, uploads

urlpatterns = [
    path("exams/<int:exam_id>/scans/", uploads.start, name="scans"),
    path("exams/<int:exam_id>/scans/part/", uploads.part, name="scan_part"),
    path("exams/<int:exam_id>/answer-sheets/", answer_sheets.answer_sheets, name="answer_sheets"),
    path("scans/<uuid:stack_id>/", confirming.confirm, name="stack"),
    path("scans/<uuid:stack_id>/progress/", uploads.progress, name="stack_progress"),
    path("scans/<uuid:stack_id>/manage/", uploads.manage, name="manage_stack"),
    path("scans/<uuid:stack_id>/areas/", areas.draw, name="scan_areas"),
    path("scans/<uuid:stack_id>/pages/", sorting.pages, name="scan_pages"),
    path("scans/<uuid:stack_id>/imported/", sorting.imported, name="imported_scans"),
    path("scanned-pages/<int:page_id>/", sorting.change, name="change_page"),
    path("scanned-pages/<int:page_id>/picture.jpg", sorting.picture, name="page_picture"),
    path("prompts/<int:prompt_id>/proofread/", proofreading.start, name="start_proofreading"),
    path("essays/<int:essay_id>/proofread/", proofreading.check, name="proofread"),
]
