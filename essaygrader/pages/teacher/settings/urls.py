from django.urls import path

from essaygrader.pages.teacher.settings import history, settings, team

urlpatterns = [
    path("exams/<int:exam_id>/settings/", settings.settings, name="settings"),
    path("exams/<int:exam_id>/lock/", settings.lock, name="lock"),
    path("exams/<int:exam_id>/unlock/", settings.unlock, name="unlock"),
    path("exams/<int:exam_id>/archive/", settings.archive, name="archive"),
    path("exams/<int:exam_id>/copy/", settings.copy, name="copy"),
    path("exams/<int:exam_id>/delete/", settings.delete, name="delete_exam"),
    path("exams/<int:exam_id>/history/", history.history, name="history"),
    path("exams/<int:exam_id>/history/history.<slug:extension>", history.download, name="history_download"),
    path("exams/<int:exam_id>/team/", team.show, name="team"),
    path("exams/<int:exam_id>/team/withdraw/", team.withdraw, name="withdraw_link"),
    path("exams/<int:exam_id>/team/<int:member_id>/", team.change, name="change_member"),
    path("exams/<int:exam_id>/team/<int:member_id>/hand-over/", team.hand_over, name="hand_over"),
]
