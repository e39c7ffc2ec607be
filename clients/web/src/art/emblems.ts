import { disc, spark } from "./shapes.ts";

/** Each sign's path, on a field of 24 by 24. */
export const EMBLEMS: Record<string, string> = {
  noble:
    "M12 1q5 6 1.6 12H15q0-6 5-6q5 2 1 8q0-4-3-2v3h-4l2 6-4-2-4 2 2-6H6v-3q-3-2-3 2q-4-6 1-8q5 0 5 6h1.4Q7 7 12 1z",
  religious: `M12 2q7 1 7 10q0 4 3 6H2q3-2 3-6q0-9 7-10z${disc(12, 21, 2.4)}`,
  trade: "M9 8L6 2h12l-3 6zM9 9.5h6q8 7 6 11q-1 2-9 2t-9-2q-2-4 6-11z",
  military: "M22 2l-1 6-9 9 2 2-2 2-3.5-3.5L4 22l-2-2 4.5-4.5L3 12l2-2 2 2 9-9z",
  unique: "M12 1l3.2 7.2 7.8.8-5.8 5.2 1.6 7.8-6.8-4-6.8 4 1.6-7.8L1 9l7.8-.8z",
  crown: "M3 17L1 5l6.5 5L12 2l4.5 8L23 5l-2 12zM3 19h18v3H3z",
  gold: `${disc(12, 12, 10.5)}${spark(12, 12, 7)}`,
  cards:
    "M10 2h10q2 0 2 2v14q0 2-2 2H10q-2 0-2-2V4q0-2 2-2zM6.5 5v14q0 2.5 3 2.5h4L7 23.5q-2 .5-2.5-1.5L1 8q-.5-2 1.5-2.5z",
  points:
    "M6 2h12v2h5q0 8-7 9q-1 2-2.5 2v3H18v4H6v-4h4.5v-3Q9 15 8 13Q1 12 1 4h5zM18 6v4.5q2.5-1 3-4.5zM3 6q.5 3.5 3 4.5V6z",
  city: "M3 22V4h4v3h3V2h4v5h3V4h4v18h-6v-5a3 3 0 0 0-6 0v5z",
  beautified: spark(12, 12, 12),
};
