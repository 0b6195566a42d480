import { useEffect, useRef, useState } from "preact/hooks";
import { ask, refresh, revision, withQuery } from "../lib/api";
import { useStore } from "../lib/store";
import type { Viewer } from "../lib/viewer";

const INTERVAL_MS = 3000;
export const MOST_COUNTED = 20;

/** How many approvals wait. When they change, or the tab is seen again, every page is refreshed. */
export function useWaitingCount({ role, user }: Viewer): number {
  const [count, setCount] = useState(0);
  const seen = useRef<string | null>(null);
  const changes = useStore(revision);
  useEffect(() => {
    let isWatching = role !== "operator";
    let timer: number | undefined;
    const path = withQuery("/approvals", { user, status: "pending", limit: MOST_COUNTED + 1 });
    const look = async () => {
      if (document.hidden) return;
      const { approvals } = await ask<{ approvals: { id: string }[] }>(path);
      if (!isWatching) return;
      const ids = approvals.map(({ id }) => id).join();
      setCount(approvals.length);
      if (seen.current !== null && seen.current !== ids) refresh();
      seen.current = ids;
    };
    const watch = async () => {
      // After an outage, the first answer counts as a change, and so mends the page.
      await look().catch(() => (seen.current = "unreachable"));
      if (isWatching) timer = setTimeout(() => void watch(), INTERVAL_MS);
    };
    const onReturn = () => document.hidden || refresh();
    if (isWatching) void watch();
    document.addEventListener("visibilitychange", onReturn);
    return () => {
      isWatching = false;
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", onReturn);
    };
  }, [role, user, changes]);
  return count;
}
