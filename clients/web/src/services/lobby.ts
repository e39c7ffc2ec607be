import { createClient } from "@connectrpc/connect";
import { LobbyService } from "../gen/citadels/v1/lobby_pb";
import { transport } from "../transport";

export const lobbyService = createClient(LobbyService, transport);
