import { createClient } from "@connectrpc/connect";
import { TournamentService } from "../gen/citadels/v1/tournament_pb";
import { transport } from "../transport";

export const tournamentService = createClient(TournamentService, transport);
