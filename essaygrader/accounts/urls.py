from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.i18n import set_language

from essaygrader.accounts import views

app_name = "accounts"
urlpatterns = [
    path("login/", auth.LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("language/", login_not_required(set_language), name="language"),
    path("welcome/<str:token>/", views.accept_invitation, name="welcome"),
    path("accounts/", auth.LoginView.as_view(), name="list"),  # PLACEHOLDER
    path("password/", auth.LoginView.as_view(), name="password"),  # PLACEHOLDER
]
