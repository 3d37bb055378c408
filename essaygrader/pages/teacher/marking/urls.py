from django.urls import path

from essaygrader.pages.teacher.marking import calibration, essay_controls, raters, reading, second_reader

urlpatterns = [
    path("exams/<int:exam_id>/raters/", raters.raters, name="raters"),
    path("exams/<int:exam_id>/raters/invite/", raters.invite, name="invite"),
    path("exams/<int:exam_id>/raters/cancel-invitations/", raters.cancel_invitations, name="cancel_invitations"),
    path("exams/<int:exam_id>/raters/me/", raters.mark_too, name="mark_too"),
    path("exams/<int:exam_id>/raters/add/", raters.add_colleague, name="add_colleague"),
    path("exams/<int:exam_id>/raters/reassign/", raters.reassign, name="reassign"),
    path("exams/<int:exam_id>/raters/<int:user_id>/duties/", raters.change_duties, name="change_duties"),
    path("exams/<int:exam_id>/raters/<int:user_id>/remove/", raters.remove, name="remove_rater"),
    path("essays/<int:essay_id>/withdraw-decision/", essay_controls.withdraw_decision, name="withdraw_decision"),
    path("essays/<int:essay_id>/deduct/", essay_controls.deduct, name="deduct"),
    path("essays/<int:essay_id>/anchor/", essay_controls.anchor, name="anchor"),
    path("essays/<int:essay_id>/send-back/", essay_controls.send_back, name="send_back"),
    path("essays/<int:essay_id>/keep-marks/", essay_controls.keep_marks, name="keep_marks"),
    path("exams/<int:exam_id>/second-reader/", second_reader.second_reader, name="second_reader"),
    path("exams/<int:exam_id>/second-reader/call/", second_reader.call_raters, name="call_raters"),
    path("prompts/<int:prompt_id>/read/", reading.read_class, name="read_class"),
    path("exams/<int:exam_id>/calibration/", calibration.overview, name="calibration"),
    path("exams/<int:exam_id>/calibration/open/", calibration.open_marking, name="open_marking"),
    path("prompts/<int:prompt_id>/calibration/", calibration.choose, name="calibration_papers"),
    path("essays/<int:essay_id>/calibration/remove/", calibration.remove, name="calibration_remove"),
]
