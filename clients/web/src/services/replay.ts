import { createClient } from "@connectrpc/connect";
import { ReplayService } from "../gen/citadels/v1/replay_pb";
import { transport } from "../transport";

export const replayService = createClient(ReplayService, transport);
