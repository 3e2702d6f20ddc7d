"""The `vision-ref` command. Command modules import heavy libraries only when they run, to keep `--help` quick."""

import importlib
import pkgutil
import sys

import typer

from vision_ref.cli import commands
from vision_ref.domain.errors import InputError


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="A camera referee for pool tables.",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    app.callback()(lambda: None)
    return app


def main() -> None:
    try:
        code = build_app()(sys.argv[1:] or ["--help"], prog_name="vision-ref", standalone_mode=False)
    except typer.Abort:
        sys.exit(130)
    except BrokenPipeError:
        sys.exit(141)
    except InputError as error:
        _refuse(str(error))
    except OSError as error:
        _refuse(f"{error.filename or 'Input or output'}: {error.strerror or error}.")
    except Exception as error:
        # Typer does not export the base class of its usage errors.
        if not hasattr(error, "format_message"):
            raise
        _refuse(f"{error.format_message()} (--help lists the options)")
    else:
        sys.exit(code if isinstance(code, int) else 0)


def _refuse(message: str) -> None:
    print(f"vision-ref: {' '.join(message.split())}", file=sys.stderr)
    sys.exit(2)
