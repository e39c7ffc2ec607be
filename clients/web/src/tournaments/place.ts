/** The reader's place on a tournament's page. It is kept in the history, so Back returns to it. */
import { useEffect, useLayoutEffect } from "preact/hooks";

interface Place {
  round?: number;
  scroll?: number;
}

export const keptPlace = (): Place => history.state ?? {};

export const keepPlace = (place: Place) => history.replaceState({ ...keptPlace(), ...place }, "");

/** Scrolls back once the page is `shown`. */
export function useKeptScroll(shown: boolean) {
  useLayoutEffect(() => {
    const { scroll } = keptPlace();
    if (shown && scroll) scrollTo(0, scroll);
  }, [shown]);
  useEffect(() => {
    const keep = () => keepPlace({ scroll: scrollY });
    addEventListener("click", keep, true);
    return () => removeEventListener("click", keep, true);
  }, []);
}
