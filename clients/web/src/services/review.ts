import { createClient } from "@connectrpc/connect";
import { ReviewService } from "../gen/citadels/v1/review_pb";
import { transport } from "../transport";

export const reviewService = createClient(ReviewService, transport);
