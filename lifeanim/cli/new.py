"""The `new` command."""

from pathlib import Path

import click

from lifeanim.cli import console
from lifeanim.cli.usage import GroupedCommand
from lifeanim.errors import LifeanimError, UsageError, suggestion
from lifeanim.export.atomic import write_failure
from lifeanim.models.files import built_in_model, built_in_models
from lifeanim.shell import command_line


@click.command(
    cls=GroupedCommand, epilog="\b\nExamples:\n  lifeanim new traffic\n  lifeanim new sir -o measles.py"
)
@click.argument(
    "name", shell_complete=lambda _, __, typed: [one for one in built_in_models() if one.startswith(typed)]
)
@click.option("-o", "--output", metavar="FILE.py", help="The file to write. Default: NAME.py.")
def new(name: str, output: str | None) -> None:
    """Copy a built-in model to NAME.py, for you to change. `lifeanim patterns model` lists them."""
    if not (model := built_in_model(name.removesuffix(".py"))):
        hint = suggestion(name.lower(), built_in_models())
        raise UsageError(f"There is no model {name}.{hint} The models are {', '.join(built_in_models())}.")
    path = Path(output or f"{model.label}.py")
    if path.suffix.lower() != ".py":
        raise UsageError(f"{path}: The name of a model's file ends in .py.")
    try:
        with path.open("xb") as file:
            file.write(model.data)
    except FileExistsError:
        raise LifeanimError(f"{path} is there already, and is left as it is. Give -o another name.") from None
    except (OSError, ValueError) as error:
        raise write_failure(path, error) from None
    console.say(
        f"Wrote {path}. To watch it as you change it: {command_line(['lifeanim', 'preview', str(path)])}"
    )
