import { useEffect, useRef } from "preact/hooks";

/** Keeps the address bar at `wanted`, unless a link has been followed meanwhile. */
export function useAddress(wanted: string | undefined) {
  const written = useRef(location.hash);
  useEffect(() => {
    // Browsers refuse to change the address as often as a slider moves.
    const timer = setTimeout(() => {
      if (!wanted || location.hash !== written.current) return;
      history.replaceState(history.state, "", wanted);
      written.current = location.hash;
    }, 200);
    return () => clearTimeout(timer);
  }, [wanted]);
}
