/** Each feature's texts. A key belongs to one feature. */
export { default as cards } from "./cards";
export { default as chat } from "./chat";
export { default as common } from "./common";
export { default as errors } from "./errors";
export { default as guide } from "./guide";
export { default as lobby } from "./lobby";
export { default as meeting } from "./meeting";
export { default as mine } from "./mine";
export { default as moves } from "./moves";
export { default as newTable } from "./newTable";
export { default as outcome } from "./outcome";
export { default as player } from "./player";
export { default as ratings } from "./ratings";
export { default as records } from "./records";
export { default as replay } from "./replay";
export { default as table } from "./table";
export { default as waitingRoom } from "./waitingRoom";
