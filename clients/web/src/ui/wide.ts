import { signal } from "@preact/signals";

/** As in `table.css`. */
const query = matchMedia("(min-width: 1000px) and (min-height: 560px)");

/** Whether the board has a column at its side. Otherwise that comes after all the cities. */
export const wide = signal(query.matches);
query.addEventListener("change", () => {
  wide.value = query.matches;
});
