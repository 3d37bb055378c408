from django.urls import path

from essaygrader.results.agreement.views import methods, report, second_reader

app_name = "agreement"
urlpatterns = [
    path("exams/<int:exam_id>/agreement/", report.exam_report, name="exam"),
    path("exams/<int:exam_id>/second-reader/", second_reader.second_reader, name="second_reader"),
    path("exams/<int:exam_id>/second-reader/call/", second_reader.call_raters, name="call_raters"),
    path("prompts/<int:prompt_id>/agreement/", report.prompt_report, name="prompt"),
    path("prompts/<int:prompt_id>/methods/", methods.methods, name="methods"),
    path("prompts/<int:prompt_id>/methods/pick/", methods.pick, name="pick_method"),
    path("prompts/<int:prompt_id>/methods/answer-key/", methods.answer_key, name="answer_key"),
]
