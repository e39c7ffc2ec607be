/** Every page, under the name that it has in the address: `#/cards` shows `cards`. */

export { Gallery as cards } from "./cards/Gallery";
export { HowToPlay as guide } from "./guide/HowToPlay";
export { AdminPage as admin } from "./players/AdminPage";
export { PlayerPage as player } from "./players/PlayerPage";
export { Leaderboard as leaderboard } from "./ratings/Leaderboard";
export { ProfilePage as profile } from "./ratings/ProfilePage";
export { WatchPage as watch } from "./ratings/WatchPage";
export { RecordsPage as records } from "./replay/RecordsPage";
export { ReplayPage as replay } from "./replay/ReplayPage";
export { GamePage as game } from "./table/GamePage";
export { TournamentPage as tournament } from "./tournaments/TournamentPage";
export { TournamentsPage as tournaments } from "./tournaments/TournamentsPage";
