from django import forms
from django.utils.translation import gettext_lazy as _

from essaygrader.accounts.models import Role


class RoleForm(forms.Form):
    role = forms.ChoiceField(
        label=_("Role"),
        choices=Role.choices,
        initial=Role.TEACHER,
        help_text=_(
            "Raters mark the essays they are given. Teachers also set exams of their own. "
            "Administrators reach every exam and manage accounts."
        ),
    )


class AccessForm(RoleForm):
    is_active = forms.BooleanField(
        label=_("May log in"),
        required=False,
        help_text=_("Turning this off logs them out everywhere. The marks they gave are kept."),
    )
