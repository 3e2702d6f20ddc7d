"""`vision-ref board test`: check a newly built signal board."""

from typing import Annotated

import typer

from vision_ref.domain.errors import InputError

_LONGEST_S = 600


def register(app: typer.Typer) -> None:
    board = typer.Typer(help="The signal board: lamps, a buzzer and two buttons.", rich_markup_mode=None)
    board.command("test")(walk_through)
    app.add_typer(board, name="board")


def walk_through(
    port: Annotated[str, typer.Option("--board", help="The board's serial port, or auto.")] = "auto",
    step_s: Annotated[float, typer.Option("--step", help="Seconds on each lamp.")] = 1.5,
    wait_s: Annotated[float, typer.Option("--wait", help="Seconds to wait for each button.")] = 20,
) -> None:
    """Walk through every lamp, sound and button."""
    from vision_ref.board.walkthrough import Walkthrough

    if not (0 < step_s <= _LONGEST_S and 0 < wait_s <= _LONGEST_S):
        raise InputError(f"--step and --wait must be more than 0 and at most {_LONGEST_S} seconds.")
    if not Walkthrough(port, typer.echo, step_s, wait_s).run():
        raise typer.Exit(1)
    typer.echo("Both buttons work. If each lamp and sound was as described, the board is ready.")
