import { parseJson } from "./json";
import { Store } from "./store";

const TOKEN_KEY = "seamline.session";
const SIGN_OUT_KEY = "seamline.sign-out";
const ENDING_KEY = "seamline.ending";
const RETRY_MS = 3000;

/** The session's token, shared by the tabs of this origin. */
export const token = new Store(localStorage.getItem(TOKEN_KEY));
/** Why there is no session, if there is more to say than that nobody signed in. */
export const signInProblem = new Store<"expired" | "bad_link" | "unreachable" | null>(null);
/** Counts the changes that we know of. What is on screen is fetched again after each. */
export const revision = new Store(0);

const storedEndings = () => localStorage.getItem(ENDING_KEY)?.split(" ").filter(Boolean) ?? [];
/** The sign-out codes of sessions that have ended here, and of which the server hasn't heard. */
export const endings = new Store(storedEndings());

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

function keep(key: string, value: string | null): void {
  if (value) localStorage.setItem(key, value);
  else localStorage.removeItem(key);
}

function keepToken(secret: string | null, signOutCode: string | null = null): void {
  keep(SIGN_OUT_KEY, signOutCode);
  keep(TOKEN_KEY, secret);
  token.set(secret);
}

// A browser refuses to read a file that has changed since it was picked.
const bytesOf = (file: Blob) =>
  file.arrayBuffer().catch(() => {
    throw new ApiError(0, { code: "file_changed" });
  });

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
    body: isFile ? await bytesOf(body) : body && JSON.stringify(body),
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

/** Tells the server of the sessions that have ended here, and tries again until it has heard. */
export async function sendEndings(): Promise<void> {
  for (const code of storedEndings()) {
    const headers = { Authorization: `Bearer ${code}` };
    const response = await fetch("panel/session", { method: "DELETE", headers }).catch(() => null);
    if (!response?.ok && response?.status !== 401) {
      setTimeout(() => void sendEndings(), RETRY_MS);
      break;
    }
    keep(
      ENDING_KEY,
      storedEndings()
        .filter((other) => other !== code)
        .join(" "),
    );
  }
  endings.set(storedEndings());
}

function endSession(): Promise<void> {
  const code = localStorage.getItem(SIGN_OUT_KEY) ?? token.value;
  if (code) keep(ENDING_KEY, [...storedEndings(), code].join(" "));
  return sendEndings();
}

export async function signIn(code: string): Promise<void> {
  try {
    const response = await request("POST", "panel/session", { code });
    const session = (await response.json()) as { token: string; sign_out_code: string };
    const ended = endSession();
    keepToken(session.token, session.sign_out_code);
    signInProblem.set(null);
    await ended;
  } catch (error) {
    signInProblem.set(
      error instanceof ApiError && error.status === 401 ? "bad_link" : "unreachable",
    );
  }
}

export async function signOut(): Promise<void> {
  const ended = endSession();
  // The tab may be closed before the server answers.
  keep(TOKEN_KEY, null);
  await Promise.race([ended, new Promise((resolve) => setTimeout(resolve, RETRY_MS))]);
  endings.set(storedEndings());
  signInProblem.set(null);
  keepToken(null);
}
