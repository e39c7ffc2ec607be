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
_DECIDED = pb.TOURNAMENT_END_REASON_FINISHED, pb.TOURNAMENT_END_REASON_TOO_FEW
# Where a spreadsheet would start a formula. In many locales a semicolon also begins a cell.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[-=+@－＝＋＠])")


def title_of(tournament: pb.Tournament) -> str:
    return plain(tournament.name) or "(no name)"


def state_of(tournament: pb.Tournament) -> str:
    if tournament.finished:
        return _ENDS.get(tournament.end_reason, "ended")
    if not tournament.current_round:
        timed = tournament.HasField("start_time")
        return f"open, and starts at {local_time(tournament.start_time)}" if timed else "open"
    if tournament.current_round > tournament.planned_rounds:
        return "the final"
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
        name = _name_of(row) + " (finalist)" * row.finalist + " (withdrawn)" * row.withdrawn
        numbers = [str(getattr(row, field)) for field in _NUMBERS]
        rows.append([str(row.rank), name, *numbers, row.player_id])
    print_rows(rows)
    say("Ties go to more wins, then to more points of the opponents met, then to the total score.")
    if tournament.final_table:
        say("The final decides the first places.")
    if tournament.rounds and tournament.end_reason in _DECIDED:
        say(f"Won by {', '.join(_name_of(row) for row in tournament.standings if row.rank == 1)}.")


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
    rows = [["Round", "Game", "State", "Seats, from the winner down"]]
    for number, paired in enumerate(tournament.rounds, 1):
        for table in paired.tables:
            players = [names[player] for player in table.player_ids]
            state = "not counted" if tournament.finished else "playing"
            if table.scored:
                state = "finished" if table.results[0].place else "not played out"
                players = _finishers(players, table, final=paired.final)
            label = "Final" if paired.final else str(number)
            rows.append([label, table.game_id, state, ", ".join(players)])
    if tournament.rounds:
        print_rows(rows)
    else:
        say("No round has begun.")


def _finishers(names: list[str], table: pb.TournamentTable, *, final: bool) -> list[str]:
    seats = [(one.place, f"Bot {one.bot_name}") for one in table.bot_results]
    for name, one in zip(names, table.results, strict=True):
        cause = f": {one.forfeit_cause.replace('_', ' ')}" if one.forfeit_cause else ""
        points = "" if final else f" +{one.points}"
        seats.append((one.place, name + points + f" (forfeit{cause})" * one.finished_by_bot))
    return [text for _, text in sorted(seats)]


def _name_of(row: pb.TournamentStanding) -> str:
    return (plain(row.name) or "?") + " (program)" * row.program
