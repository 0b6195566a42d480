import { useEffect, useRef } from "preact/hooks";
import { ask, refresh, withQuery } from "../lib/api";

const INTERVAL_MS = 3000;
// Things also expire, and "just now" grows old, with no event to say so.
const LONGEST_REST_MS = 60_000;

/** Marks that change with each audit event, and with each new turn. */
export interface Activity {
  log: string;
  turns: string;
}

/** Refreshes every page when something has happened since `first`, or the tab is seen again. */
export function useWatch(first: Activity, user: string | null, showsTurns: boolean): void {
  const seen = useRef<Activity | null>(first);
  useEffect(() => {
    let isWatching = true;
    let timer: number | undefined;
    let refreshedAt = Date.now();
    const look = async () => {
      if (document.hidden) return;
      const now = await ask<Activity>(withQuery("/activity", { user }));
      if (!isWatching) return;
      const isNew =
        now.log !== seen.current?.log || (showsTurns && now.turns !== seen.current.turns);
      seen.current = now;
      if (!isNew && Date.now() - refreshedAt < LONGEST_REST_MS) return;
      refreshedAt = Date.now();
      refresh();
    };
    const wait = () => {
      if (isWatching) timer = setTimeout(watch, INTERVAL_MS);
    };
    // After an outage, the first answer counts as a change, and so mends the page.
    const watch = () =>
      void look()
        .catch(() => (seen.current = null))
        .then(wait);
    const onReturn = () => document.hidden || refresh();
    wait();
    document.addEventListener("visibilitychange", onReturn);
    return () => {
      isWatching = false;
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", onReturn);
    };
  }, [user, showsTurns]);
}
