import click

from scoring.types import InputError


@click.command()
@click.argument("username")
def reset_password(username: str) -> None:
    """Give an account a new password, as when the admin's own is forgotten."""
    from essaygrader.startup import open_installation

    open_installation()
    from essaygrader.accounts.changes import set_password
    from essaygrader.accounts.models import User, active_admins
    from essaygrader.accounts.terminal import ask_password

    user = User.objects.filter(username=username, is_active=True).first()
    if not user:
        admins = ", ".join(active_admins().order_by("username").values_list("username", flat=True))
        raise InputError(f"No active account is called {username}. The admins are: {admins or 'none'}.")
    set_password(user, ask_password(user))
    click.echo("The password was changed.", err=True)
