import { createClient } from "@connectrpc/connect";
import { FeedService } from "../gen/citadels/v1/feed_pb";
import { transport } from "../transport";

export const feedService = createClient(FeedService, transport);
