import { createClient } from "@connectrpc/connect";
import { RatingService } from "../gen/citadels/v1/rating_pb";
import { transport } from "../transport";

export const ratingService = createClient(RatingService, transport);
