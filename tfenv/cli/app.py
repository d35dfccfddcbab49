"""The list of commands, in the order that help shows them."""

from typing import Annotated

import typer

import tfenv
from tfenv.cli import building, diagnosing, environments, projects

_SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
app = typer.Typer(context_settings=_SETTINGS, rich_markup_mode=None)
cache = typer.Typer(help="Show or empty the download cache. No environment depends on it.", rich_markup_mode=None)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"tfenv {tfenv.__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Build a TensorFlow environment that uses your GPU, and prove it. Start with `tfenv create`."""


_PLAIN = (
    *(building.create, building.plan, building.detect, building.versions),
    *(projects.add, projects.drop, projects.lock, projects.export, projects.bundle),
    *(environments.run, environments.verify, environments.envs, environments.remove, environments.wire),
    *(diagnosing.doctor, diagnosing.explain),
)
for _command in _PLAIN:
    # What follows `run ENV` is the user's own command line.
    app.command(context_settings={"allow_interspersed_args": _command is not environments.run})(_command)
cache.command("dir")(environments.cache_dir)
cache.command("prune")(environments.cache_prune)
cache.command("clean")(environments.cache_clean)
app.add_typer(cache, name="cache")

COMMANDS = (*(command.__name__ for command in _PLAIN), "cache")
