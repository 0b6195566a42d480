import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { ask, revision, withQuery } from "./api";
import { useStore } from "./store";

export interface Resource<T> {
  data?: T;
  error?: unknown;
}

/** Loads again after each change, and shows the old data meanwhile. A new `key` starts afresh. */
export function useLoaded<T>(key: string | null, load: () => Promise<T>, step = 0): Resource<T> {
  const [state, setState] = useState<Resource<T> & { key?: string }>({});
  const changes = useStore(revision);
  // Loads of one key take turns, so that a slow one still arrives while changes keep coming.
  const queue = useMemo(() => ({ last: Promise.resolve(), isOpen: true }), [key]);
  useEffect(() => () => void (queue.isOpen = false), [queue]);
  useEffect(() => {
    if (key === null) return;
    let isOvertaken = false;
    queue.last = queue.last.then(async () => {
      if (isOvertaken) return;
      const result = await load().then(
        (data) => ({ data, error: undefined }),
        (error: unknown) => ({ error }),
      );
      if (queue.isOpen) setState((old) => ({ ...(old.key === key && old), ...result, key }));
    });
    return () => void (isOvertaken = true);
  }, [key, changes, step]);
  return state.key === key ? state : {};
}

export function useResource<T>(path: string | null): Resource<T> {
  return useLoaded(path, () => ask<T>(path ?? ""));
}

export interface List<T> extends Resource<T[]> {
  /** Missing on the last page. */
  more?: () => void;
}

type Page = Record<string, unknown> & { next_cursor?: number | string | null };

/** A list that the API gives page by page, under `member`. */
export function useList<T>(path: string, member: string, pageSize = 60): List<T> {
  const [wanted, setWanted] = useState({ path, size: pageSize });
  const size = wanted.path === path ? wanted.size : pageSize;
  const fetched = useRef({ source: "", items: [] as T[], cursor: null as Page["next_cursor"] });

  const { data, error } = useLoaded(
    path,
    async () => {
      const source = `${revision.value} ${path}`;
      const isContinued = fetched.current.source === source;
      let { items, cursor } = isContinued ? fetched.current : { items: [], cursor: undefined };
      while (items.length < size && cursor !== null) {
        const limit = Math.min(size - items.length, 1000);
        const page = await ask<Page>(withQuery(path, { limit, cursor }));
        items = [...items, ...(page[member] as T[])];
        cursor = page.next_cursor ?? null;
      }
      return (fetched.current = { source, items, cursor });
    },
    size,
  );
  const more = () => setWanted({ path, size: size + pageSize });
  return { data: data?.items, error, more: data?.cursor == null ? undefined : more };
}

/** Runs one piece of work at a time, and keeps its failure. */
export function useAction() {
  const [state, setState] = useState<{ isBusy: boolean; error?: unknown }>({ isBusy: false });
  const run = (work: () => Promise<unknown>) => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    work().then(
      () => setState({ isBusy: false }),
      (error: unknown) => setState({ isBusy: false, error }),
    );
  };
  return { ...state, run };
}

/** `value`, once it has stopped changing. */
export function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), 250);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** Hands out a list that is already here a page at a time, so that a long one is drawn quickly. */
export function usePaged<T>(items: T[], pageSize = 50): List<T> {
  const [count, setCount] = useState(pageSize);
  const more = items.length > count ? () => setCount(count + pageSize) : undefined;
  return { data: items.slice(0, count), more };
}
