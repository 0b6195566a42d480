import { useMemo, useState } from "preact/hooks";
import { codePoints, type Piece, pieceReader, pieces, taggedText } from "../lib/characters";
import { differences } from "../lib/differences";
import { fullTime, relativeTime, valueText } from "../lib/format";
import { named, words } from "../lib/words";

const t = words({
  invisible: ["Invisible character", "不可见字符"],
  hidden: ["hidden: ", "隐藏文字："],
  lookalike: ["Looks like a Latin character, but isn't", "形似拉丁字符，其实不是"],
  expires: [(when: string) => `expires ${when}`, (when: string) => `${when}过期`],
  showAll: ["Show all", "显示全部"],
});

// What the server writes in a secret's place.
const secrets = words({
  "payment card": ["payment card", "银行卡"],
  "PRC identity number": ["PRC identity number", "身份证号"],
  "US social security number": ["US social security number", "美国社会安全号"],
  "API key": ["API key", "API 密钥"],
  "private key": ["private key", "私钥"],
  password: ["password", "密码"],
  "listed word": ["listed word", "保密词"],
  "listed pattern": ["listed pattern", "保密内容"],
});
const MASK = new RegExp(`(?<=\\[)(?:${Object.keys(secrets).join("|")})(?=(?: …\\d{4})?\\])`, "g");

const LONG_VALUE = 120;
// A browser refuses a pattern that is much longer.
const LONGEST_MARK = 4000;

function show({ kind, text }: Piece) {
  if (kind === "plain") return text.replace(MASK, (secret) => named(secrets, secret));
  if (kind === "lookalike") {
    return (
      <span class="lookalike" title={t.lookalike}>
        {text}
        <small>{codePoints(text)}</small>
      </span>
    );
  }
  const spelled = taggedText(text);
  return (
    <span class="invisible" title={t.invisible}>
      {spelled ? t.hidden + spelled : codePoints(text)}
    </span>
  );
}

/** Stored text, with invisible and look-alike characters shown for what they are. */
export function Text({ children }: { children: string }) {
  const found = useMemo(() => pieces(children), [children]);
  return <bdi class="text">{found.map(show)}</bdi>;
}

/** Where any of `marks` stand in a text, in order and in any case. */
function spansOf(text: string, marks: string[]): [number, number][] {
  const patterns = [...new Set(marks)]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((mark) => mark.slice(0, LONGEST_MARK).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (patterns.length === 0) return [];
  const found = text.matchAll(new RegExp(patterns.join("|"), "gi"));
  return Array.from(found, ({ index, 0: mark }) => [index, index + mark.length]);
}

function Marked({ text, spans }: { text: string; spans: [number, number][] }) {
  const read = pieceReader(text);
  return (
    <bdi class="text">
      {spans.map(([start, end], index) => [
        read(start - (spans[index - 1]?.[1] ?? 0)).map(show),
        <mark>{read(end - start).map(show)}</mark>,
      ])}
      {read(text.length).map(show)}
    </bdi>
  );
}

interface LongTextProps {
  text: string;
  marks?: string[];
  limit?: number;
}

/** Stored text, cut short until asked for. `marks` are highlighted, and never cut. */
export function LongText({ text, marks = [], limit = 600 }: LongTextProps) {
  const [isWhole, setWhole] = useState(false);
  const spans = spansOf(text, marks);
  const [start, end] = [spans[0]?.[0] ?? 0, spans.at(-1)?.[1] ?? 0];
  const betweenCharacters = (at: number) =>
    (text.codePointAt(at - 1) ?? 0) > 0xffff ? at + 1 : at;
  const from = isWhole || start < limit ? 0 : betweenCharacters(start - limit / 2);
  const to = isWhole ? text.length : betweenCharacters(Math.max(end + limit / 2, limit));
  return (
    <>
      {from > 0 && "… "}
      <Marked text={text.slice(from, to)} spans={spans.map(([a, b]) => [a - from, b - from])} />
      {to < text.length && "… "}
      {(from > 0 || to < text.length) && (
        <button class="link" type="button" onClick={() => setWhole(true)}>
          {t.showAll}
        </button>
      )}
    </>
  );
}

export function Value({ value, limit }: { value: unknown; limit?: number }) {
  const text = valueText(value);
  const kind = typeof value !== "string" ? "json" : text.length > LONG_VALUE ? "long" : "";
  return (
    <span class={`value ${kind}`}>
      <LongText text={text} limit={limit} />
    </span>
  );
}

interface DiffProps {
  before: unknown;
  after: unknown;
  only?: "before" | "after";
}

/** Word-level differences: both sides in one line, or `only` one of them. Null is no value. */
export function Diff({ before, after, only }: DiffProps) {
  const [old, next] = [valueText(before ?? ""), valueText(after ?? "")];
  const parts = useMemo(() => differences(old, next), [old, next]);
  const [readOld, readNext] = [pieceReader(old), pieceReader(next)];
  return (
    <bdi class={typeof (after ?? before) === "string" ? "text value" : "text value json"}>
      {parts.map((part) => {
        const removed = readOld(part.before.length).map(show);
        const added = readNext(part.after.length).map(show);
        if (part.before === part.after) return only === "before" ? removed : added;
        return (
          <>
            {part.before && only !== "after" && <del>{removed}</del>}
            {part.after && only !== "before" && <ins>{added}</ins>}
          </>
        );
      })}
    </bdi>
  );
}

export function Time({ at, isExpiry }: { at: string; isExpiry?: boolean }) {
  return (
    <time dateTime={at} title={fullTime(at)}>
      {isExpiry ? t.expires(relativeTime(at)) : relativeTime(at)}
    </time>
  );
}
