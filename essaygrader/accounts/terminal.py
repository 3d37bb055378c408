"""Asking for a password at the command line."""

import click
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils import translation

from essaygrader.accounts.models import User
from scoring.types import InputError


@translation.override("en")
def ask_password(user: User) -> str:
    """A password for this account, which may be a new one. Both are checked as in the browser."""
    try:
        user.full_clean(exclude=["password"])
        password = click.prompt("New password", hide_input=True, confirmation_prompt=True, err=True)
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from error
    return password
