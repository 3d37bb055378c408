from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.i18n import set_language

from essaygrader.accounts.forms import LoginForm
from essaygrader.accounts.views import managing, own

app_name = "accounts"
urlpatterns = [
    path("login/", auth.LoginView.as_view(template_name="accounts/login.html", form_class=LoginForm), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("language/", login_not_required(set_language), name="language"),
    path("welcome/<str:token>/", own.accept_invitation, name="welcome"),
    path("reset/<str:token>/", own.reset_password, name="reset"),
    path("account/", own.own_account, name="password"),
    path("accounts/", managing.accounts, name="list"),
    path("accounts/<int:user_id>/", managing.account, name="account"),
    path("accounts/<int:user_id>/reset/", managing.make_reset_link, name="make_reset_link"),
    path("accounts/invitations/<int:invitation_id>/withdraw/", managing.withdraw_invitation, name="withdraw"),
]
