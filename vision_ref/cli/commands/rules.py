"""`vision-ref rules`: the rule sets, their clauses and their settings."""

from typing import TYPE_CHECKING, Annotated

import typer

from vision_ref.cli.options import JsonOption, print_json
from vision_ref.domain.documents import Document

if TYPE_CHECKING:
    from vision_ref.rules.game import Game


def register(app: typer.Typer) -> None:
    app.command()(rules)


def rules(
    name: Annotated[str | None, typer.Argument(help="A rule set, to list its clauses and settings.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List the rule sets, or one set's clauses and settings."""
    from vision_ref.rules.catalogue import GAMES, find_game

    if as_json:
        print_json({"rules": [_document(game) for game in ([find_game(name)] if name else GAMES.values())]})
    elif name:
        _print_game(find_game(name))
    else:
        for game in GAMES.values():
            print(f"{game.name:<14} {game.title} ({game.edition})")
        print("\n`vision-ref rules NAME` lists a set's clauses and settings. For dice pool, see `vision-ref dice`.")


def _document(game: "type[Game]") -> Document:
    return {
        "name": game.name,
        "title": game.title,
        "edition": game.edition,
        "balls": game.ball_sets,
        "clauses": [{"id": c.id, "text": c.text, "caller": c.caller, "penalty": c.penalty} for c in game.clauses],
        "settings": [
            {"name": s.name, "default": s.default, "allowed": s.allowed, "text": s.text} for s in game.settings
        ],
    }


def _print_game(game: "type[Game]") -> None:
    print(f"{game.title} ({game.edition})\n")
    print("Clauses: the camera decides one, raises it for review, or a person enters it. * can be cited as a foul.")
    width = max(len(clause.id) for clause in game.clauses)
    for clause in game.clauses:
        print(f"  {clause.id:<{width}} {'*' if clause.is_foul else ' '} {clause.caller:<6}  {clause.text}")
    print("\nSettings (--set NAME=VALUE):" if game.settings else "\nIt has no settings.")
    for setting in game.settings:
        print(f"  {setting.name}={setting.allowed} (default {setting.default})\n      {setting.text}")
