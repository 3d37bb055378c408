from django.urls import path

from essaygrader.pages.admin import accounts, demo, exports, status

app_name = "admin"
urlpatterns = [
    path("accounts/", accounts.accounts, name="accounts"),
    path("accounts/<int:user_id>/", accounts.account, name="account"),
    path("accounts/<int:user_id>/reset/", accounts.make_reset_link, name="make_reset_link"),
    path(
        "accounts/invitations/<int:invitation_id>/withdraw/", accounts.withdraw_invitation, name="withdraw_invitation"
    ),
    path("status/", status.status, name="status"),
    path("status/backup/", status.download_backup, name="backup"),
    path("status/language-model/", status.check_llm, name="check_llm"),
    path("exports/", exports.all_exports, name="exports"),
    path("exports/<slug:kind>.<slug:extension>", exports.download_all, name="download"),
    path("demo/", demo.demo, name="demo"),
]
