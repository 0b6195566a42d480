import { useMemo, useState } from "preact/hooks";
import { codePoints, type Piece, pieces, taggedText } from "../lib/characters";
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

/** The same, cut short until asked for. `mark` is highlighted, and never cut. */
export function LongText({ text, mark = "", limit = 600 }: LongTextProps) {
  const [isWhole, setWhole] = useState(false);
  const at = mark ? text.indexOf(mark) : -1;
  const from = isWhole || at < limit ? 0 : at - limit / 2;
  const to = isWhole ? text.length : Math.max(at + mark.length + limit / 2, limit);
  return (
    <>
      {from > 0 && "… "}
      <Text>{text.slice(from, at < 0 ? to : at)}</Text>
      {at >= 0 && (
        <>
          <mark>
            <Text>{mark}</Text>
          </mark>
          <Text>{text.slice(at + mark.length, to)}</Text>
        </>
      )}
      {to < text.length && "… "}
      {(from > 0 || to < text.length) && (
        <button class="link" type="button" onClick={() => setWhole(true)}>
          {t.showAll}
        </button>
      )}
    </>
  );
}

interface LongTextProps {
  text: string;
  mark?: string;
  limit?: number;
}

export function Value({ value, limit }: { value: unknown; limit?: number }) {
  return (
    <span class={typeof value === "string" ? "value" : "value json"}>
      <LongText text={valueText(value)} limit={limit} />
    </span>
  );
}

/** Word-level differences: both sides in one line, or `only` one of them. */
export function Diff({ before, after, only }: DiffProps) {
  const [old, next] = [valueText(before), valueText(after)];
  const parts = useMemo(() => differences(old, next), [old, next]);
  return (
    <span class={typeof (after || before) === "string" ? "value" : "value json"}>
      {parts.map((part) =>
        part.before === part.after ? (
          <Text>{part.after}</Text>
        ) : (
          <>
            {part.before && only !== "after" && (
              <del>
                <Text>{part.before}</Text>
              </del>
            )}
            {part.after && only !== "before" && (
              <ins>
                <Text>{part.after}</Text>
              </ins>
            )}
          </>
        ),
      )}
    </span>
  );
}

interface DiffProps {
  before: unknown;
  after: unknown;
  only?: "before" | "after";
}

export function Time({ at, isExpiry }: { at: string; isExpiry?: boolean }) {
  return (
    <time dateTime={at} title={fullTime(at)}>
      {isExpiry ? t.expires(relativeTime(at)) : relativeTime(at)}
    </time>
  );
}
