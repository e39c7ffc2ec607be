/** Every page, under the name that it has in the address: `#/cards` shows `cards`. */
export { AdminPage as admin } from "./account/AdminPage";
export { Gallery as cards } from "./cards/Gallery";
export { HowToPlay as guide } from "./guide/HowToPlay";
export { PlayerPage as player } from "./lobby/PlayerPage";
export { RecordsPage as records } from "./lobby/RecordsPage";
export { Leaderboard as leaderboard } from "./ratings/Leaderboard";
export { ProfilePage as profile } from "./ratings/ProfilePage";
export { WatchPage as watch } from "./ratings/WatchPage";
export { ReplayPage as replay } from "./replay/ReplayPage";
export { GamePage as game } from "./table/GamePage";
export { TournamentPage as tournament } from "./tournaments/TournamentPage";
export { TournamentsPage as tournaments } from "./tournaments/TournamentsPage";
