/** Whether this is `/game/ID?embed`: a bare table, in another site's frame. */
export const embedded = new URLSearchParams(location.search).has("embed");
