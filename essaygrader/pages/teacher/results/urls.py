from django.urls import path

from essaygrader.pages.teacher.results import agreement, essays, gradebook, methods, registrar, term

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
]
