from django.urls import path

from essaygrader.marking.views import essays, history, raters, rubric, screen, settings, third_readings

app_name = "marking"
urlpatterns = [
    path("prompts/<int:prompt_id>/mark/", screen.start, name="start"),
    path("prompts/<int:prompt_id>/my-marking/", screen.pile, name="pile"),
    path("prompts/<int:prompt_id>/phrases/", screen.phrases, name="phrases"),
    path("mark/<uuid:token>/", screen.mark, name="mark"),
    path("mark/<uuid:token>/save/", screen.save, name="save"),
    path("exams/<int:exam_id>/raters/", raters.raters, name="raters"),
    path("exams/<int:exam_id>/raters/invite/", raters.invite, name="invite"),
    path("exams/<int:exam_id>/raters/cancel-invitations/", raters.cancel_invitations, name="cancel_invitations"),
    path("exams/<int:exam_id>/raters/me/", raters.mark_too, name="mark_too"),
    path("exams/<int:exam_id>/raters/add/", raters.add_colleague, name="add_colleague"),
    path("exams/<int:exam_id>/raters/reassign/", raters.reassign, name="reassign"),
    path("exams/<int:exam_id>/raters/<int:user_id>/duties/", raters.change_duties, name="change_duties"),
    path("exams/<int:exam_id>/raters/<int:user_id>/remove/", raters.remove, name="remove_rater"),
    path("join/<str:token>/", raters.join, name="join"),
    path("exams/<int:exam_id>/rubric/", rubric.exam_rubric, name="rubric"),
    path("prompts/<int:prompt_id>/rubric/", rubric.prompt_rubric, name="prompt_rubric"),
    path("exams/<int:exam_id>/third-readings/", third_readings.disputes, name="disputes"),
    path("third-reading/<uuid:token>/", third_readings.as_third_reader, name="third_reading"),
    path("essays/<int:essay_id>/decide/", third_readings.as_teacher, name="decide"),
    path("essays/<int:essay_id>/withdraw-decision/", essays.withdraw_decision, name="withdraw_decision"),
    path("essays/<int:essay_id>/deduct/", essays.deduct, name="deduct"),
    path("essays/<int:essay_id>/anchor/", essays.anchor, name="anchor"),
    path("essays/<int:essay_id>/send-back/", essays.send_back, name="send_back"),
    path("essays/<int:essay_id>/keep-marks/", essays.keep_marks, name="keep_marks"),
    path("exams/<int:exam_id>/history/", history.history, name="history"),
    path("exams/<int:exam_id>/settings/", settings.settings, name="settings"),
    path("exams/<int:exam_id>/lock/", settings.lock, name="lock"),
    path("exams/<int:exam_id>/unlock/", settings.unlock, name="unlock"),
    path("exams/<int:exam_id>/archive/", settings.archive, name="archive"),
    path("exams/<int:exam_id>/copy/", settings.copy, name="copy"),
    path("exams/<int:exam_id>/delete/", settings.delete, name="delete"),
]
