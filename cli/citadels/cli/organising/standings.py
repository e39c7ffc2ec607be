"""A tournament, as text for a terminal or a spreadsheet."""

import csv
import io
import re
import sys

from citadels.cli.lists import local_time
from citadels.cli.terminal.plain import plain
from citadels.cli.terminal.screen import print_rows, say
from citadels.v1 import tournament_pb2 as pb

_NUMBERS = "points", "games", "wins", "opponent_points", "score"
_ENDS = {
    pb.TOURNAMENT_END_REASON_FINISHED: "finished",
    pb.TOURNAMENT_END_REASON_TOO_FEW: "ended early, with too few entrants left",
    pb.TOURNAMENT_END_REASON_CANCELLED: "called off",
    pb.TOURNAMENT_END_REASON_ABANDONED: "never started",
}
# Where a spreadsheet would start a formula. In many locales a semicolon also begins a cell.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[-=+@－＝＋＠])")


def title_of(tournament: pb.Tournament) -> str:
    return plain(tournament.name) or "(no name)"


def state_of(tournament: pb.Tournament) -> str:
    if tournament.finished:
        return _ENDS.get(tournament.end_reason, "ended")
    if not tournament.current_round:
        return "open"
    state = f"round {tournament.current_round} of {tournament.planned_rounds}"
    if tournament.HasField("next_round_time"):
        time = local_time(tournament.next_round_time, seconds=True)
        return f"{state} is over, and the next begins at {time}"
    return state


def print_standings(tournament: pb.Tournament) -> None:
    say(f"{title_of(tournament)}: {state_of(tournament)}.")
    if not tournament.standings:
        say("Nobody has joined.")
        return
    rows = [["Rank", "Name", "Points", "Games", "Wins", "Opponents", "Score", "Id"]]
    for row in tournament.standings:
        name = _name_of(row) + " (withdrawn)" * row.withdrawn
        numbers = [str(getattr(row, field)) for field in _NUMBERS]
        rows.append([str(row.rank), name, *numbers, row.player_id])
    print_rows(rows)
    say("Ties go to more wins, then to more points of the opponents met, then to the total score.")


def print_csv(tournament: pb.Tournament) -> None:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(["rank", "name", *_NUMBERS, "withdrawn", "program", "player_id"])
    for row in tournament.standings:
        name, numbers = _FORMULA.sub("'", plain(row.name)), [getattr(row, f) for f in _NUMBERS]
        writer.writerow(
            [row.rank, name, *numbers, int(row.withdrawn), int(row.program), row.player_id]
        )
    # Without a byte-order mark, a spreadsheet reads the file in the system's code page.
    sys.stdout.buffer.write(text.getvalue().encode("utf-8-sig"))


def print_tables(tournament: pb.Tournament) -> None:
    names = {row.player_id: _name_of(row) for row in tournament.standings}
    rows = [["Round", "Game", "State", "Players, with their points"]]
    for number, paired in enumerate(tournament.rounds, 1):
        for table in paired.tables:
            players = [names[player] for player in table.player_ids]
            state = "not counted" if tournament.finished else "playing"
            if table.scored:
                state = "finished" if table.results[0].place else "not played out"
                results = zip(players, table.results, strict=True)
                players = [f"{name} +{result.points}" for name, result in results]
            rows.append([str(number), table.game_id, state, ", ".join(players)])
    if tournament.rounds:
        print_rows(rows)
    else:
        say("No round has begun.")


def _name_of(row: pb.TournamentStanding) -> str:
    return (plain(row.name) or "?") + " (program)" * row.program
