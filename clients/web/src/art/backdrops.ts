/** What stands behind a district, a character and the site's title. */
import { GROUND } from "./masonry.ts";
import { arch, disc, rect, type Shape } from "./shapes.ts";

export const landscape: Shape[] = [
  ["var(--sun)", disc(78, 40, 26)],
  ["var(--hill)", "M0 68q18-18 40-4t42-4t38 2v38H0z"],
  ["var(--ground)", rect(0, GROUND - 1, 120, 16)],
];

export const alcove: Shape[] = [
  ["#ffffff24", arch(50, 100, 84, 96)],
  ["#ffffff30", disc(50, 44, 31)],
];

export const SKYLINE = [
  ["watchtower", "military"],
  ["harbor", "trade"],
  ["manor", "noble"],
  ["observatory", "unique"],
  ["tavern", "trade"],
  ["cathedral", "religious"],
  ["castle", "noble"],
  ["school_of_magic", "unique"],
  ["town_hall", "trade"],
  ["fortress", "military"],
  ["church", "religious"],
  ["palace", "noble"],
  ["park", "unique"],
] as const;
