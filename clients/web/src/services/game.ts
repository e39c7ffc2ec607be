import { createClient } from "@connectrpc/connect";
import { GameService } from "../gen/citadels/v1/game_pb";
import { transport } from "../transport";

export const gameService = createClient(GameService, transport);
