/** A portrait for each character, on a field of 100 by 100. */
import { disc, rect, row, type Shape, spark } from "./shapes.ts";

const [FAIR, TAN, BROWN, DEEP] = ["#f6d2b2", "#e3ad80", "#bd8156", "#94603f"];
const [BLACK, GREY, AUBURN, CHESTNUT] = ["#27202f", "#ddd8d2", "#b5532a", "#5d3a26"];
const [GOLD, WHITE, STEEL, RED] = ["#f3c34f", "#fffaf0", "#b9c2cf", "#b8303c"];
const [NAVY, BLUE, GREEN, PURPLE] = ["#26366b", "#3f74c4", "#2c7350", "#5c3691"];
const SHADE = "#2a1a4026";

const bust = (robe: string, trim: string, skin: string): Shape[] => [
  [robe, "M13 100c1-20 14-27 29-32h16c15 5 28 12 29 32z"],
  [SHADE, "M58 68c15 5 28 12 29 32H68z"],
  [skin, "M44 58h12v11l-6 7-6-7z"],
  [SHADE, "M44 58h12v9q-6 1-12-4z"],
  [trim, "M41 69l9 11 9-11M50 80v20", 3.4],
  [skin, "M37 42c0-20 26-20 26 0v6c0 10-7 16-13 16s-13-6-13-16z"],
  [SHADE, "M57 29q6 4 6 13v6c0 10-7 16-13 16q11-9 7-35z"],
  [BLACK, disc(44.5, 46, 1.4) + disc(55.5, 46, 1.4)],
  ["#4a2a2299", "M42 42.4l5-.4M58 42.4l-5-.4M50 47l-1.4 5h2.4", 1],
  ["#93403a", "M46.5 56.5q3.5 2 7 0", 1.3],
];

const mane = (color: string): Shape => [color, "M33 42c0-26 34-26 34 0q0 16 6 30H27q6-14 6-30z"];
const bob = (color: string): Shape => [color, "M33 42c0-24 34-24 34 0l2 17H31z"];
const fringe = (color: string): Shape => [color, "M35 47c-5-30 35-30 30 0q-3-8-9-12q-10 5-18 5z"];
const whiskers = (color: string): Shape => [color, "M50 53q-5-2-10 4q6 1 10-2q4 3 10 2q-5-6-10-4z"];
const beard = (color: string, length: number): Shape[] => [
  [
    color,
    `M37 47q2 9 8 8q5 7 10 0q6 1 8-8q3 ${length * 0.7} -13 ${length}q-16 ${-length * 0.3} -13 ${-length}z`,
  ],
  whiskers(color),
];
const cowl = (color: string): Shape => [
  color,
  "M50 16c16 6 24 26 20 46l-6 12H36l-6-12c-4-20 4-40 20-46z",
];
const cowlBrim = (color: string): Shape => [
  color,
  "M34 48q0-22 16-26q16 4 16 26q-6-10-16-12q-10 2-16 12z",
];
const beret = (color: string): Shape => [color, "M36 38q-12-8 0-14q16-8 32 0q8 6-4 14q-14-4-28 0z"];
const plume = (color: string): Shape => [color, "M58 30q2-20 22-20q-2 16-22 20z"];
const ruff: Shape = [WHITE, row(50, 35, 5, (x) => disc(x, 69 - Math.abs(x - 50) / 4, 4.6))];
const ermine: Shape[] = [
  [WHITE, "M22 79q8-8 20-11l8 10 8-10q12 3 20 11q-12 12-28 5q-16 7-28-5z"],
  [BLACK, "M32 78v2M41 79v2M59 79v2M68 78v2", 1.5],
];
const chain: Shape[] = [
  [GOLD, "M31 74q19 24 38 0", 2],
  [GOLD, disc(50, 88, 4.6)],
];
const staff = (color: string, top: number): Shape => [color, `M81 100V${top}`, 2.6];
const pauldrons: Shape = [STEEL, "M12 92q2-20 24-21q2 14-24 21zM88 92q-2-20-24-21q-2 14 24 21z"];
const purse: Shape[] = [
  ["#c99a5b", "M72 78l-4-7h18l-4 7q18 20-5 20t-5-20z"],
  [GOLD, disc(77, 88, 4.4)],
  [CHESTNUT, "M72 78h10", 1.6],
];
const letter: Shape[] = [
  [WHITE, "M62 80l26-6 4 18-26 6z"],
  [SHADE, "M62 80l15 7 11-13", 1],
  [RED, disc(77, 87, 3.4)],
];

/** For a character that is missing below. */
export const stranger: Shape[] = [cowl(NAVY), ...bust(NAVY, STEEL, TAN), cowlBrim(NAVY)];

// biome-ignore format: a line for each portrait reads better than a line for each part
export const portraits: Record<string, Shape[]> = {
  assassin: [cowl(BLACK), ...bust(BLACK, RED, TAN), cowlBrim(BLACK), [RED, "M36 50q14 2 28 0q0 12-14 20q-14-8-14-20z"], [WHITE, "M78 84V58l3-10 3 10v26z"], [GOLD, "M74 84h14M81 85v11", 3]],
  witch: [mane(AUBURN), ...bust(BLACK, "#74c78a", FAIR), fringe(AUBURN), [BLACK, "M20 39q8-7 18-8l9-22q10-6 20 4q-8-2-10 2l6 16q10 1 17 8q-30-4-60 0z"], ["#74c78a", "M39 29q11-3 22 0", 3], ["#9df0b0", spark(82, 60, 8) + spark(18, 56, 5)]],
  magistrate: [[GREY, [36, 45, 54, 63].map((y) => disc(34, y, 6) + disc(66, y, 6)).join("")], ...bust(RED, BLACK, BROWN), [GREY, "M35 40c-2-22 32-22 30 0q-15-9-30 0z"], [WHITE, "M45 68h10l3 17H42z"], [CHESTNUT, "M80 98V70", 3], [CHESTNUT, "M73 68h14", 9], [GOLD, "M76 64v8M84 64v8", 1.2]],
  thief: [...bust(CHESTNUT, GREEN, FAIR), fringe(AUBURN), [BLACK, "M35 42q15-3 30 0v7q-9 3-15-1q-6 4-15 1zM64 44l10-4-2 6 3 5z"], [WHITE, disc(44.5, 45.5, 1.7) + disc(55.5, 45.5, 1.7)], [GREEN, "M33 38q3-19 20-17q10 0 20 8l-7 9q-16-5-33 0z"], ...purse],
  spy: [...bust(NAVY, NAVY, TAN), [NAVY, "M28 54l22 12 22-12-8 22H36z"], [BLACK, "M20 42q8-7 16-8l3-14q11-4 22 0l3 14q8 1 16 4q-26 6-60 4z"], [RED, "M38 31h24", 2.6], [GOLD, `${disc(79, 68, 7)}M80 76l3 18`, 2.6], ["#ffffff70", disc(79, 68, 6)]],
  blackmailer: [mane(BLACK), ...bust(PURPLE, BLACK, FAIR), fringe(BLACK), [GOLD, "M33 39q9 1 17 4q8-3 17-4q-1 13-11 11l-6-2-6 2q-10 2-11-11z"], [BLACK, disc(44, 45.5, 1.9) + disc(56, 45.5, 1.9)], [RED, disc(63, 30, 5)], ...letter],
  magician: [...bust(RED, GOLD, BROWN), whiskers(BLACK), [BLACK, "M47 60h6l-3 9z"], [WHITE, "M34 41q-8-22 16-23q24 1 16 23q-16-8-32 0z"], [SHADE, "M35 36q14-4 26-15M65 36q-14-4-26-15", 1.2], [RED, disc(50, 29, 3.4)], [GOLD, "M50 26q-6-12 4-20q3 10-4 20z"], [WHITE, "M66 74l12-4 6 18-12 4z"], [GOLD, "M78 69l13 2-3 19-13-2z"], [RED, spark(83, 79, 5)]],
  wizard: [mane(GREY), ...bust(NAVY, GOLD, FAIR), ...beard(WHITE, 42), [NAVY, "M27 39l9-6L52 3l12 30 9 6q-23-4-46 0z"], [GOLD, spark(51, 25, 5)], staff(CHESTNUT, 52), ["#9fe4ff", disc(81, 48, 6)], [WHITE, spark(81, 48, 5)]],
  seer: [mane(BLACK), ...bust(PURPLE, GOLD, DEEP), [RED, "M34 44c-4-30 36-30 32 0q-6-8-16-9q-10 1-16 9z"], [GOLD, row(50, 25, 5, (x) => disc(x, 36 + Math.abs(x - 50) / 3, 1.5))], [GOLD, disc(35, 56, 3) + disc(65, 56, 3), 1.2], ["#b5e9ff", disc(50, 89, 12)], [WHITE, spark(47, 86, 7)]],
  king: [bob(CHESTNUT), ...bust(RED, GOLD, FAIR), ...ermine, ...beard(CHESTNUT, 25), [GOLD, "M35 37l-3-21 10 9 8-14 8 14 10-9-3 21q-15-3-30 0z"], [RED, disc(50, 29, 2.6)], [BLUE, disc(40, 31, 1.7) + disc(60, 31, 1.7)], staff(GOLD, 60), [GOLD, disc(81, 57, 4.4) + spark(81, 49, 5)]],
  emperor: [...bust(PURPLE, GOLD, BROWN), ...beard(GREY, 22), [RED, "M35 34q-4-20 15-19q19-1 15 19z"], [GOLD, "M36 34q-5-20 14-19q19-1 14 19M50 34V7M46.5 10h7", 2.2], [GOLD, rect(34, 31, 32, 7)], [WHITE, row(50, 30, 5, (x) => disc(x, 34.5, 1.4))], [GOLD, disc(79, 87, 8)], [GOLD, "M79 80V69M75 73h8", 2.2]],
  patrician: [...bust(WHITE, WHITE, TAN), [PURPLE, "M62 70l12 6-26 24H28z"], fringe(GREY), ["#5fa153", "M35 42q-8-5-5-10q6 2 5 10M38 36q-6-7-1-11q5 4 1 11M44 32q-4-8 2-10q3 5-2 10M65 42q8-5 5-10q-6 2-5 10M62 36q6-7 1-11q-5 4-1 11M56 32q4-8-2-10q-3 5 2 10"], [GOLD, disc(66, 76, 4)]],
  bishop: [bob(GREY), ...bust(WHITE, BLUE, TAN), [WHITE, "M36 38q-6-20 14-34q20 14 14 34z"], [GOLD, "M37 36h26M50 35V9M43 21h14", 2.8], [GOLD, "M81 100V56q9-3 7-11t-11-4t1 8", 2.6], [BLUE, "M32 75v25M68 75v25", 5]],
  abbot: [[CHESTNUT, "M27 74q-2-14 10-16h26q12 2 10 16z"], ...bust(CHESTNUT, "#8a6040", FAIR), [AUBURN, "M35 47q-3-12 3-16q12 5 24 0q6 4 3 16l-3-9q-12 2-24 0z"], [GOLD, "M50 83v13M45 88h10", 2.4], [GOLD, "M69 86h20q-2 10-10 10t-10-10z"], [WHITE, spark(79, 80, 4)]],
  cardinal: [bob(GREY), ...bust(RED, WHITE, DEEP), whiskers(GREY), [GREY, "M46 60h8l-4 10z"], [RED, "M18 37q8-5 19-6q2-12 13-12t13 12q11 1 19 6q-32 4-64 0z"], [GOLD, "M37 31h26M25 38v20M75 38v20", 1.2], [GOLD, "M25 56l4 9h-8zM75 56l4 9h-8z"], ...chain],
  merchant: [bob(AUBURN), ...bust(GREEN, GOLD, FAIR), ...beard(AUBURN, 21), plume(WHITE), beret(GREEN), [GOLD, disc(60, 31, 2.6)], ...purse],
  alchemist: [[GREY, "M36 54l-11-3 6-6-8-7 10-2-3-10 11 2 9-8 9 8 11-2-3 10 10 2-8 7 6 6-11 3z"], ...bust(CHESTNUT, GREEN, TAN), [GOLD, `${disc(44, 46, 4.4)}${disc(56, 46, 4.4)}`, 1.5], [WHITE, "M76 66h8v11l9 19H67l9-19z"], [GOLD, `M74 85h12l4 9H70z${disc(79, 60, 2.4)}${disc(84, 53, 3)}`]],
  trader: [mane(BLACK), ...bust("#d9792b", GREEN, BROWN), [GREEN, "M34 42q-7-23 16-24q23 1 16 24q-16-12-32 0z"], [GOLD, "M35 36q15-10 30 0", 1.6], [GOLD, "M78 96V62M66 66h24M68 66l-4 12h8zM88 66l-4 12h8z", 1.6]],
  architect: [bob(GREY), ...bust(BLUE, WHITE, TAN), ...beard(GREY, 24), beret(NAVY), [GOLD, "M70 96l10-32 10 32M73 84q7 4 14 0", 2.4], [GOLD, disc(80, 63, 3.4)], [WHITE, "M16 94l14-20", 7]],
  navigator: [mane(AUBURN), ...bust(NAVY, GOLD, TAN), fringe(AUBURN), [NAVY, "M22 32q14 0 20-11q8-4 16 0q6 11 20 11q-10 9-28 4q-18 5-28-4z"], [GOLD, "M23 32q14 0 19-11q8-4 16 0q5 11 19 11", 1.4], [GOLD, disc(78, 85, 11)], [WHITE, disc(78, 85, 8.6)], [RED, spark(78, 85, 8)]],
  scholar: [bob(BLACK), ...bust(BLACK, RED, DEEP), [GOLD, `${disc(44, 46, 4)}${disc(56, 46, 4)}`, 1], [NAVY, "M26 27l24-9 24 9-10 4v7q-14-4-28 0v-7z"], [GOLD, "M50 26l21 2v12", 1.3], [WHITE, "M28 82q12-4 22 2q10-6 22-2v18H28z"], [SHADE, "M50 85v15M33 88h11M33 93h11M56 88h11M56 93h11", 1.3]],
  warlord: [[RED, "M47 22q-4-18 14-16q12 2 14 16q-10-10-20 2z"], ...bust(BLACK, RED, TAN), pauldrons, ...beard(BLACK, 23), [STEEL, "M34 56V40q0-19 16-19t16 19v16l-6-3V42h-8v9h-4v-9h-8v11z"], [GOLD, "M35 38h30", 2], [WHITE, "M79 86V40l3-8 3 8v46z"], [GOLD, "M74 86h16M82 87v11", 3]],
  diplomat: [bob(CHESTNUT), ...bust(NAVY, GOLD, FAIR), [RED, "M30 73l8-3 26 30H52z"], ruff, fringe(CHESTNUT), whiskers(CHESTNUT), [WHITE, "M76 94l8-28", 8], [RED, "M75 79l10 3", 2.6]],
  marshal: [staff(CHESTNUT, 22), [RED, "M82 23h16l-5 8 5 8H82z"], ...bust(RED, GOLD, BROWN), pauldrons, whiskers(GREY), [STEEL, "M24 33q6 4 12 1q0-14 11-16l3-5 3 5q11 2 11 16q6 3 12-1q-6 9-26 6q-20 3-26-6z"], [GOLD, "M37 34h26", 1.6], [GOLD, spark(50, 88, 7)]],
  queen: [[WHITE, "M38 72L20 48q10-4 18 4h24q8-8 18-4L62 72z"], mane(BLACK), ...bust(BLUE, GOLD, BROWN), fringe(BLACK), [GOLD, "M38 30l-3-13 9 6 6-11 6 11 9-6-3 13q-12-3-24 0z"], [WHITE, disc(35, 16, 2) + disc(50, 11, 2) + disc(65, 16, 2) + row(50, 20, 5, (x) => disc(x, 73 - Math.abs(x - 50) / 2, 1.7))]],
  artist: [bob(AUBURN), ...bust(WHITE, RED, FAIR), fringe(AUBURN), beret(RED), ["#c99a5b", "M60 88q2-14 18-13t14 13q-2 10-12 9q1-7-6-5q-14 6-14-4z"], [BLUE, disc(69, 84, 2.8)], [RED, disc(78, 81, 2.8)], [GREEN, disc(86, 87, 2.8)], [CHESTNUT, "M24 98l-4-28", 2], [BLUE, "M20 72q-6-5-1-12q5 6 1 12z"]],
  tax_collector: [bob(GREY), ...bust(BLACK, WHITE, FAIR), ...chain, [BLACK, "M29 38l8-4 2-19h22l2 19 8 4z"], [GOLD, rect(46, 26, 8, 7), 1.4], [GOLD, `${disc(56, 46, 4)}M60 47q5 10 1 20`, 1], [GOLD, "M73 96h13M74 91h13M72 86h13M74 81h13", 4]],
};
