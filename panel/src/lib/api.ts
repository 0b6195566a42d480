import { parseJson } from "./json";
import { Store } from "./store";

const TOKEN_KEY = "seamline.session";

/** The session's token, shared by the tabs of this origin. */
export const token = new Store(localStorage.getItem(TOKEN_KEY));
/** Why there is no session, if there is more to say than that nobody signed in. */
export const signInProblem = new Store<"expired" | "bad_link" | "unreachable" | null>(null);
/** Counts the changes that we know of. What is on screen is fetched again after each. */
export const revision = new Store(0);

addEventListener("storage", () => token.set(localStorage.getItem(TOKEN_KEY)));

export interface Refusal {
  code: string;
  message: string;
}

export class ApiError extends Error {
  readonly code: string;

  /** `status` is 0 if the server didn't answer. */
  constructor(
    readonly status: number,
    { code = "", message = "" }: Partial<Refusal>,
  ) {
    super(message);
    this.code = code;
  }
}

export type Query = Record<string, string | number | null | undefined>;

/** A path with those of the parameters that have a value. */
export function withQuery(path: string, query: Query): string {
  const pairs = Object.entries(query)
    .filter(([, value]) => value != null && value !== "")
    .map(([name, value]) => `${name}=${encodeURIComponent(value ?? "")}`);
  return pairs.length > 0 ? `${path}${path.includes("?") ? "&" : "?"}${pairs.join("&")}` : path;
}

export const refresh = () => revision.set(revision.value + 1);

function keepToken(secret: string | null): void {
  if (secret) localStorage.setItem(TOKEN_KEY, secret);
  else localStorage.removeItem(TOKEN_KEY);
  token.set(secret);
}

// Addresses are relative, so that the panel also works under a proxy's path prefix.
async function request(method: string, url: string, body?: object): Promise<Response> {
  const secret = token.value;
  const isFile = body instanceof Blob;
  const response = await fetch(url, {
    method,
    headers: {
      ...(secret && { Authorization: `Bearer ${secret}` }),
      ...(body && { "Content-Type": isFile ? "application/octet-stream" : "application/json" }),
    },
    body: isFile ? body : body && JSON.stringify(body),
  }).catch(() => {
    throw new ApiError(0, { code: "unreachable" });
  });
  if (response.ok) return response;

  const { error } = (await response.json().catch(() => ({}))) as { error?: Refusal };
  if (response.status === 401 && error?.code !== "invalid_link" && secret === token.value) {
    signInProblem.set("expired");
    keepToken(null);
  }
  throw new ApiError(response.status, error ?? {});
}

/** For a request that changes nothing. */
export async function ask<T>(path: string, body?: object): Promise<T> {
  const response = await request(body ? "POST" : "GET", `api/v1${path}`, body);
  return parseJson(await response.text()) as T;
}

export async function change<T>(method: string, path: string, body?: object): Promise<T> {
  try {
    return parseJson(await (await request(method, `api/v1${path}`, body)).text()) as T;
  } finally {
    refresh();
  }
}

export async function download(path: string, fileName: string): Promise<void> {
  const url = URL.createObjectURL(await (await request("GET", `api/v1${path}`)).blob());
  Object.assign(document.createElement("a"), { href: url, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export async function signIn(code: string): Promise<void> {
  try {
    const response = await request("POST", "panel/session", { code });
    keepToken(((await response.json()) as { token: string }).token);
    signInProblem.set(null);
  } catch (error) {
    signInProblem.set(
      error instanceof ApiError && error.status === 401 ? "bad_link" : "unreachable",
    );
  }
}

export async function signOut(): Promise<void> {
  try {
    await request("DELETE", "panel/session");
  } finally {
    signInProblem.set(null);
    keepToken(null);
  }
}
