from django.urls import path

from essaygrader.pages.teacher.results import (
    agreement,
    essays,
    final_check,
    gradebook,
    methods,
    ranking,
    registrar,
    term,
)

urlpatterns = [
    path("prompts/<int:prompt_id>/essays/", essays.essay_table, name="essays"),
    path("essays/<int:essay_id>/", essays.essay_page, name="essay"),
    path("exams/<int:exam_id>/gradebook/", gradebook.gradebook, name="gradebook"),
    path("exams/<int:exam_id>/agreement/", agreement.exam_report, name="agreement"),
    path("prompts/<int:prompt_id>/agreement/", agreement.prompt_report, name="prompt_agreement"),
    path("prompts/<int:prompt_id>/methods/", methods.methods, name="methods"),
    path("prompts/<int:prompt_id>/methods/pick/", methods.pick, name="pick_method"),
    path("prompts/<int:prompt_id>/methods/answer-key/", methods.answer_key, name="answer_key"),
    path("exams/<int:exam_id>/term.<slug:extension>", term.download, name="term_table"),
    path("exams/<int:exam_id>/registrar/", registrar.registrar, name="registrar"),
    path("exams/<int:exam_id>/ranking/", ranking.ranking, name="ranking"),
    path("exams/<int:exam_id>/ranking/ranked-list.xlsx", ranking.download, name="ranking_workbook"),
    path("exams/<int:exam_id>/ranking/cut-off/", ranking.cut_off, name="cut_off"),
    path("exams/<int:exam_id>/ranking/further-readings/", ranking.refer, name="refer"),
    path("exams/<int:exam_id>/check/", final_check.show, name="final_check"),
]
