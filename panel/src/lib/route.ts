import { Store, useStore } from "./store";

function parse(hash = location.hash) {
  const [path = "", query] = hash.replace(/^#\/?/, "").split("?");
  // A link in a chat often drags the sentence's last mark along. No id holds such a character.
  const [page = "", id = "", part = ""] = path.split("/").map((s) => /^[\w-]*/.exec(s)?.[0]);
  return { page, id, part, query: new URLSearchParams(query) };
}

export type Route = ReturnType<typeof parse>;
export const route = new Store(parse());

// The last search of each list, for the way back to it.
const searches = new Map<string, URLSearchParams>();

function addressOf(path: string, query?: URLSearchParams): string {
  return query?.size ? `${path}?${query.toString()}` : path;
}

/** Changes parameters of the present address. An empty value takes one out. */
export function setQuery(changes: Record<string, string | null>): void {
  const query = new URLSearchParams(route.value.query);
  for (const [name, value] of Object.entries(changes)) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  replace(addressOf(location.hash.split("?")[0] || "#/", query));
}

/** State that is kept in the address, and so outlasts Back and a reload. */
export function useQuery(name: string, usual = ""): [string, (value: string) => void] {
  const value = useStore(route).query.get(name) ?? usual;
  return [value, (next) => setQuery({ [name]: next === usual ? null : next })];
}

/** `path`, with the present search and filters. */
export const withPresentQuery = (path: string) => addressOf(path, route.value.query);

/** A list, as it was last left. */
export const linkToList = (page: string) => addressOf(`#/${page}`, searches.get(page));

// The user whom an admin has picked goes along to a new address, but Back finds an old one as it was.
addEventListener("hashchange", () => {
  const { page, id, query: left } = route.value;
  const user = left.get("user");
  if (!id) searches.set(page, new URLSearchParams([...left].filter(([name]) => name !== "user")));
  const { query } = parse();
  if (user && history.state === null && !query.has("user")) query.set("user", user);
  replace(addressOf(location.hash.split("?")[0] || "#/", query));
});
history.replaceState("visited", "");

export function go(hash: string): void {
  location.hash = hash;
}

/** Leaves no trace of the present address in the browser's history. */
export function replace(hash: string): void {
  try {
    history.replaceState("visited", "", hash);
  } catch {
    // Safari refuses a hundred in a short while, as fast typing makes. The page still follows.
  }
  route.set(parse(hash));
}

/** The page that shows the thing with this id, if there is one. */
export function linkTo(id: string): string | undefined {
  const page = { mem_: "memories", apr_: "approvals", cnv_: "conversations" }[id.slice(0, 4)];
  return page && `#/${page}/${id}`;
}

export const linkToTurn = (conversation: string, turn: string) =>
  `#/conversations/${conversation}/${turn}`;
