from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.i18n import set_language

from essaygrader.pages.everyone import account, health, home
from essaygrader.pages.everyone.forms import LoginForm

urlpatterns = [
    path("", home.home, name="home"),
    path("login/", auth.LoginView.as_view(template_name="everyone/login.html", form_class=LoginForm), name="login"),
    path("logout/", login_not_required(auth.LogoutView.as_view()), name="logout"),
    path("language/", login_not_required(set_language), name="language"),
    path("welcome/<str:token>/", account.accept_invitation, name="welcome"),
    path("reset/<str:token>/", account.reset_password, name="reset"),
    path("account/", account.own_account, name="account"),
    path("connection/", health.connection, name="connection"),
    path("healthz", health.healthz, name="healthz"),
]
