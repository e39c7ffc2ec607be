import { tournamentService } from "../api";
import { usePolled } from "../ui/polled";

const REFRESH = 3_000;

export const useTournament = (tournamentId: string, inviteCode: string) =>
  usePolled(
    (signal) => tournamentService.getTournament({ tournamentId, inviteCode }, { signal }),
    REFRESH,
  );
