import type { ComponentType } from "preact";
import type { PageProps } from "./route";

/** Every page but the lobby, under its name in the address. Each is loaded when first shown. */
export const PAGES: Record<string, () => Promise<ComponentType<PageProps>>> = {
  cards: async () => (await import("./cards/Gallery")).Gallery,
  guide: async () => (await import("./guide/HowToPlay")).HowToPlay,
  admin: async () => (await import("./players/AdminPage")).AdminPage,
  mail: async () => (await import("./notices/MailPage")).MailPage,
  player: async () => (await import("./players/PlayerPage")).PlayerPage,
  leaderboard: async () => (await import("./ratings/Leaderboard")).Leaderboard,
  profile: async () => (await import("./ratings/ProfilePage")).ProfilePage,
  watch: async () => (await import("./ratings/WatchPage")).WatchPage,
  records: async () => (await import("./replay/RecordsPage")).RecordsPage,
  replay: async () => (await import("./replay/ReplayPage")).ReplayPage,
  site: async () => (await import("./site/SitePage")).SitePage,
  game: async () => (await import("./table/GamePage")).GamePage,
  tournament: async () => (await import("./tournaments/TournamentPage")).TournamentPage,
  tournaments: async () => (await import("./tournaments/TournamentsPage")).TournamentsPage,
};
