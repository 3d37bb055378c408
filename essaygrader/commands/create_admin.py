import click


@click.command()
@click.argument("username")
def create_admin(username: str) -> None:
    """Create an admin account, asking for its password."""
    from essaygrader.startup import open_installation

    open_installation()
    from essaygrader.accounts.models import Invitation, Role, User
    from essaygrader.accounts.terminal import ask_password

    user = User(username=username, role=Role.ADMIN)
    user.set_password(ask_password(user))
    user.save()
    Invitation.objects.filter(issuer=None).delete()  # The link that `serve` printed for the first admin.
    click.echo("The account was created.", err=True)
