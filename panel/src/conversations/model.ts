import type { Finding } from "../approvals/model";
import { ask, withQuery } from "../lib/api";
import { valueText } from "../lib/format";

export interface Conversation {
  id: string;
  user: string;
  name: string | null;
  title: string | null;
  updated_at: string;
  turns: number;
  tainted: boolean;
  tainted_at: { turn: number; turn_id: string } | null;
  damaged: boolean;
  findings: number;
  revoked: number;
  pending: number;
  would_hold: number;
  preamble?: string | null;
}

export interface Part {
  kind: "text" | "attachment" | "note";
  origin: string;
  trust: "authority" | "trusted" | "neutral" | "untrusted";
  text: string;
  copied_from: { conversation: string; turn_id: string } | null;
  source: string | null;
}

export interface Call {
  tool: string;
  arguments: unknown;
  outcome: "released" | "approved" | "held" | "would_hold" | "unverified";
  approval_id: string | null;
  approval_status: string | null;
  findings: Finding[];
}

/** One message. A user's message and all that answers it share a `turn`. */
export interface Message {
  id: string;
  turn: number;
  current: boolean;
  at: string;
  role: string;
  origin: string;
  anchor: string;
  finding: string | null;
  tainted: boolean;
  revoked: boolean;
  parts: Part[];
  calls: Call[];
  sent: string | null;
}

export async function loadMessages(conversation: string): Promise<Message[]> {
  const messages: Message[] = [];
  let cursor: number | null | undefined;
  while (cursor !== null) {
    const path = withQuery(`/conversations/${conversation}/turns`, { limit: 1000, cursor });
    const page = await ask<{ turns: Message[]; next_cursor: number | null }>(path);
    messages.push(...page.turns);
    cursor = page.next_cursor;
  }
  return messages;
}

/** What joins a held call to the words that it came from. */
export interface Thread {
  key: string;
  source: string;
  holder: string;
  call: Call;
  turn: number;
  words: string[];
}

export function threadsOf(messages: Message[]): Thread[] {
  const byId = new Map(messages.map((message) => [message.id, message]));
  return messages.flatMap(({ id, calls }) =>
    calls.flatMap((call, index) =>
      [...Map.groupBy(call.findings, ({ turn_id: turn }) => byId.get(turn ?? ""))].flatMap(
        ([source, findings]) => {
          if (!source) return [];
          const isThere = (words?: string | null) =>
            words && source.parts.some(({ text }) => text.includes(words));
          const words = findings.map(({ passage, value }) => [passage, value].find(isThere) ?? "");
          const key = `${id}/${index}/${source.id}`;
          return { key, source: source.id, turn: source.turn, holder: id, call, words };
        },
      ),
    ),
  );
}

export const turnsOf = (messages: Message[]) =>
  [...new Set(messages.map(({ turn }) => turn))].sort((a, b) => a - b);

/** The turns in which something happened that a reader would look for. */
export function keyTurns(messages: Message[], threads: Thread[], wanted: (string | undefined)[]) {
  const ids = new Set([...wanted, ...threads.map(({ source }) => source)]);
  const matters = ({ id, finding, revoked, calls }: Message) =>
    ids.has(id) || finding !== null || revoked || calls.some((call) => call.outcome !== "released");
  return turnsOf(messages.filter(matters));
}

/** The turns that hold `words`, in any case, or that have that number. */
export function matchingTurns(messages: Message[], words: string) {
  const has = (text: string) => text.toLowerCase().includes(words.toLowerCase());
  const matches = ({ turn, parts, calls }: Message) =>
    String(turn) === words ||
    parts.some(({ text }) => has(text)) ||
    calls.some((call) => has(call.tool) || has(valueText(call.arguments)));
  return turnsOf(messages.filter(matches));
}

/** Splits the messages into runs that are shown and runs that are folded away. */
export function runsOf(messages: Message[], isShown: (message: Message) => boolean) {
  const runs: { isShown: boolean; first: Message; messages: Message[] }[] = [];
  for (const message of messages) {
    const last = runs.at(-1);
    if (last?.isShown === isShown(message)) last.messages.push(message);
    else runs.push({ isShown: isShown(message), first: message, messages: [message] });
  }
  return runs;
}
