import { createClient } from "@connectrpc/connect";
import { transport } from "../api";
import { RatingService } from "../gen/citadels/v1/rating_pb";

export const ratingService = createClient(RatingService, transport);
