"""The command line. Commands import what they need when they run, so that `--help` is quick."""

import logging
import os
import sys
from typing import Annotated

import typer

from deskbell.cli import (
    data,
    evaluate,
    evaluate_tips,
    google,
    hotels,
    report,
    reviews,
    service,
    setup,
    status,
    study,
    tips,
    train,
    votes,
)
from deskbell.cli.help import Commands
from deskbell.errors import DeskbellError

app = typer.Typer(
    cls=Commands,
    help="Guest reviews in; Slack alerts and tips against your rivals out.",
    epilog="Settings come from the environment, or from .env in the current folder. "
    "`deskbell COMMAND --help` says more about each command.",
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _module in setup, service, status, reviews, hotels, tips, report, votes, evaluate, study, train:
    app.add_typer(_module.app)
app.add_typer(data.app)
app.add_typer(google.app)
evaluate.evaluate_app.add_typer(evaluate_tips.app)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"deskbell {version('deskbell')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    logging.basicConfig(format="%(message)s")
    try:
        app(prog_name="deskbell")
    except DeskbellError as error:
        sys.exit(str(error))
    except BrokenPipeError:
        # `deskbell reviews | head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        sys.exit(f"{error.filename or 'The system refused'}: {error.strerror or error}.")
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        # Its message may hold a secret or a guest's words.
        sys.exit(f"deskbell failed ({type(error).__name__}); PYTHONDEVMODE=1 shows where.")
