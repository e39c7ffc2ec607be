import { language } from "../text";

export const whole = (rating: number) => String(Math.round(rating));

export const share = (part: number, of: number) =>
  new Intl.NumberFormat(language.value, { style: "percent" }).format(of && part / of);
