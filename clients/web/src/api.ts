/** The server's services. Each has a file of its own, so that it loads with the page that calls it. */
export { ACROSS_PAGES, isOutage, offline, pause, persist, reasonOf } from "./network";
export { accountService } from "./services/account";
export { adminService } from "./services/admin";
export { catalogService } from "./services/catalog";
export { chatService } from "./services/chat";
export { feedService } from "./services/feed";
export { gameService } from "./services/game";
export { lobbyService } from "./services/lobby";
export { noticeService } from "./services/notice";
export { ratingService } from "./services/rating";
export { replayService } from "./services/replay";
export { reviewService } from "./services/review";
export { tournamentService } from "./services/tournament";
export { token, tokenRefusals } from "./transport";

/** For request ids and shuffles. `crypto.randomUUID` is missing on a plain-HTTP address. */
export const randomText = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
