import { useMemo, useState } from "preact/hooks";
import { codePoints, type Piece, pieceReader, pieces, taggedText } from "../lib/characters";
import { differences } from "../lib/differences";
import { fullTime, relativeTime, valueText } from "../lib/format";
import { words } from "../lib/words";

const t = words({
  invisible: ["Invisible character", "不可见字符"],
  hidden: ["hidden: ", "隐藏文字："],
  lookalike: ["Looks like a Latin character, but isn't", "形似拉丁字符，其实不是"],
  expires: [(when: string) => `expires ${when}`, (when: string) => `${when}过期`],
  showAll: ["Show all", "显示全部"],
});

const LONG_VALUE = 120;

function show({ kind, text }: Piece) {
  if (kind === "plain") return text;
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

interface MarkedProps {
  before: string;
  mark: string;
  after: string;
}

export function Marked({ before, mark, after }: MarkedProps) {
  const read = pieceReader(before + mark + after);
  return (
    <bdi class="text">
      {read(before.length).map(show)}
      {mark && <mark>{read(mark.length).map(show)}</mark>}
      {read(after.length).map(show)}
    </bdi>
  );
}

interface LongTextProps {
  text: string;
  mark?: string;
  limit?: number;
}

/** Stored text, cut short until asked for. `mark` is highlighted, and never cut. */
export function LongText({ text, mark = "", limit = 600 }: LongTextProps) {
  const [isWhole, setWhole] = useState(false);
  const found = text.includes(mark) ? mark : "";
  const start = text.indexOf(found);
  const end = start + found.length;
  const betweenCharacters = (at: number) =>
    (text.codePointAt(at - 1) ?? 0) > 0xffff ? at + 1 : at;
  const from = isWhole || start < limit ? 0 : betweenCharacters(start - limit / 2);
  const to = isWhole ? text.length : betweenCharacters(Math.max(end + limit / 2, limit));
  return (
    <>
      {from > 0 && "… "}
      <Marked before={text.slice(from, start)} mark={found} after={text.slice(end, to)} />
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
