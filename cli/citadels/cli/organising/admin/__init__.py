"""`citadels admin`"""

import typer

from citadels.cli.organising.admin import acts, operator, reports

app = typer.Typer(help="Moderate players, games and chat, and appoint moderators.")

for _command in reports.COMMANDS + acts.COMMANDS:
    app.command(rich_help_panel="For a moderator, through the server")(_command)
for _command in operator.COMMANDS:
    app.command(rich_help_panel="For the operator, in the database")(_command)
