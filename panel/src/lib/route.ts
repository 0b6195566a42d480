import { Store } from "./store";

function parse() {
  const [path = "", query] = location.hash.replace(/^#\/?/, "").split("?");
  // A link in a chat often drags the sentence's last mark along. No id holds such a character.
  const [page = "", id = "", part = ""] = path.split("/").map((s) => /^[\w-]*/.exec(s)?.[0]);
  return { page, id, part, query: new URLSearchParams(query) };
}

export type Route = ReturnType<typeof parse>;
export const route = new Store(parse());

addEventListener("hashchange", () => route.set(parse()));

export function go(hash: string): void {
  location.hash = hash;
}

/** Leaves no trace of the present address in the browser's history. */
export function replace(hash: string): void {
  history.replaceState(null, "", hash);
  route.set(parse());
}

/** The page that shows the thing with this id, if there is one. */
export function linkTo(id: string): string | undefined {
  const page = { mem_: "memories", apr_: "approvals", cnv_: "conversations" }[id.slice(0, 4)];
  return page && `#/${page}/${id}`;
}

export const linkToTurn = (conversation: string, turn: string) =>
  `#/conversations/${conversation}/${turn}`;
