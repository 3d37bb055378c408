from django.contrib.auth.forms import UserCreationForm
from django.utils.translation import gettext_lazy as _

from essaygrader.accounts.models import User


class SignUpForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username", "name"]
        help_texts = {"username": _("You will log in with this."), "name": _("Shown to the teachers you work with.")}
