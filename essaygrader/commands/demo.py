import click


@click.command()
def demo() -> None:
    """Load the demo's exams, and print its accounts with new passwords."""
    from essaygrader.startup import open_installation

    open_installation()
    from essaygrader.demo.loading import load_demo

    _, passwords = load_demo()
    click.echo("The demo's essays are model-written and model-labelled, and its scans drawn with a font.", err=True)
    click.echo("`serve` scores them. Log in as:", err=True)
    for username, password in passwords.items():
        click.echo(f"{username} {password}")
