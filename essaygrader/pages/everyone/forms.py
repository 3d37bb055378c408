from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.core.validators import MaxLengthValidator
from django.utils.translation import gettext_lazy as _

from essaygrader.accounts.models import User

NAME_HELP = _("Shown to the teachers you work with.")


class LoginForm(AuthenticationForm):
    def clean_username(self) -> str:
        """Django does not check the length, and PostgreSQL could not record a failure under a longer name."""
        username = self.cleaned_data["username"]
        MaxLengthValidator(150)(username)
        return username


class SignUpForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username", "name"]
        help_texts = {"username": _("You will log in with this."), "name": NAME_HELP}


class NameForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["name"]
        help_texts = {"name": NAME_HELP}
