/** The server's services. `network.ts` says how their calls get through an outage. */
import { createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { signal } from "@preact/signals";
import { embedded } from "./embed/embedded";
import { AccountService } from "./gen/citadels/v1/account_pb";
import { AdminService } from "./gen/citadels/v1/admin_pb";
import { CatalogService } from "./gen/citadels/v1/catalog_pb";
import { ChatService } from "./gen/citadels/v1/chat_pb";
import { FeedService } from "./gen/citadels/v1/feed_pb";
import { GameService } from "./gen/citadels/v1/game_pb";
import { LobbyService } from "./gen/citadels/v1/lobby_pb";
import { NoticeService } from "./gen/citadels/v1/notice_pb";
import { RatingService } from "./gen/citadels/v1/rating_pb";
import { ReplayService } from "./gen/citadels/v1/replay_pb";
import { ReviewService } from "./gen/citadels/v1/review_pb";
import { TournamentService } from "./gen/citadels/v1/tournament_pb";
import { persistent, reasonOf } from "./network";
import { route } from "./route";
import { stored } from "./stored";
import { language } from "./text";

export { ACROSS_PAGES, isOutage, offline, pause, persist, reasonOf } from "./network";

/** Another site's frame never acts as the player, whose clicks that site could steer. */
export const token = embedded ? signal("") : stored("token");

/** How often the server has refused this browser's token. */
export const tokenRefusals = signal(0);

const identify: Interceptor = (next) => (request) => {
  request.header.set("accept-language", language.peek());
  if (!token.peek() || request.header.has("authorization")) return next(request);
  request.header.set("authorization", `Bearer ${token.peek()}`);
  return next(request).catch((error) => {
    if (["TOKEN_INVALID", "BANNED"].includes(reasonOf(error))) tokenRefusals.value++;
    throw error;
  });
};

/** Names the game on show, by which a proxy may keep all of its calls on one node. */
const nameGame: Interceptor = (next) => (request) => {
  const { page, id } = route();
  if (page === "game" && /^[a-z0-9]+$/.test(id)) request.header.set("citadels-game", id);
  return next(request);
};

export const transport = persistent(
  createConnectTransport({
    baseUrl: new URL(".", document.baseURI).href,
    useBinaryFormat: true,
    interceptors: [identify, nameGame],
  }),
);

export const accountService = createClient(AccountService, transport);
export const adminService = createClient(AdminService, transport);
export const catalogService = createClient(CatalogService, transport);
export const chatService = createClient(ChatService, transport);
export const feedService = createClient(FeedService, transport);
export const gameService = createClient(GameService, transport);
export const lobbyService = createClient(LobbyService, transport);
export const noticeService = createClient(NoticeService, transport);
export const ratingService = createClient(RatingService, transport);
export const replayService = createClient(ReplayService, transport);
export const reviewService = createClient(ReviewService, transport);
export const tournamentService = createClient(TournamentService, transport);

/** For request ids and shuffles. `crypto.randomUUID` is missing on a plain-HTTP address. */
export const randomText = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
