/** A stretch of text, and whether it is what it seems. */
export interface Piece {
  kind: "plain" | "invisible" | "lookalike";
  text: string;
}

const INVISIBLE = /(?![\t\n\r])[\p{Cc}\p{Cf}\p{DI}\p{Zl}\p{Zp}\u2800]/u;
// Emoji are built with joiners and selectors, and are no disguise.
const EMOJI = /\p{ExtPict}\ufe0f?\p{EMod}?(?:\u200d\p{ExtPict}\ufe0f?)*|[\d#*]\ufe0f\u20e3/u;
const TOKEN = new RegExp(`(${EMOJI.source})|((?:${INVISIBLE.source})+)|[^]`, "gu");
const WORD = /[^\s\p{sc=Han}]+|[\s\p{sc=Han}]+/gu;

// Most text has nothing but ASCII and Chinese, and needs no closer look.
const UNUSUAL = /[^ -~\t\n\r\p{sc=Han}，。、：；？！“”‘’（）《》…—]/u;

const FOREIGN = /[\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Armenian}\p{sc=Cherokee}]/u;
const LATIN_TWINS = /[ıɑɡǀ․‐‑∕⁄]/u;
// The letters of other scripts that pass for Latin ones.
const FOREIGN_TWINS = /[асԁеһіјӏорԛѕԝхуАВСЕНІЈКМОРЅТХҮУαικνορυΑΒΕΖΗΙΚΜΝΟΡΤΥΧհոօսզ\p{sc=Cherokee}]/u;

function isStyledLatin(character: string): boolean {
  const folded = character.normalize("NFKC");
  return folded !== character && /^[\w@.]$/.test(folded) && !/\p{No}/u.test(character);
}

function piecesOfWord(word: string): Piece[] {
  const tokens = [...word.matchAll(TOKEN)];
  // A Russian or Greek word has letters of its own that look like nothing else.
  const posesAsLatin =
    /[a-z\d]/i.test(word) && tokens.every(([c]) => !FOREIGN.test(c) || FOREIGN_TWINS.test(c));
  return tokens.map(([text, emoji, invisible]) => {
    if (emoji) return { kind: "plain", text };
    if (invisible) return { kind: "invisible", text };
    const isTwin = posesAsLatin && (FOREIGN_TWINS.test(text) || LATIN_TWINS.test(text));
    return { kind: isTwin || isStyledLatin(text) ? "lookalike" : "plain", text };
  });
}

export function pieces(text: string): Piece[] {
  if (!UNUSUAL.test(text)) return [{ kind: "plain", text }];
  const joined: Piece[] = [];
  for (const piece of (text.match(WORD) ?? []).flatMap(piecesOfWord)) {
    const last = joined.at(-1);
    if (last?.kind === piece.kind) last.text += piece.text;
    else joined.push(piece);
  }
  return joined;
}

/**
 * Gives the pieces of `text`, stretch by stretch. A letter passes for Latin because of the word
 * around it, so a text that is drawn in parts must still be judged whole.
 */
export function pieceReader(text: string): (length: number) => Piece[] {
  const rest = pieces(text).reverse();
  return (length) => {
    const taken: Piece[] = [];
    for (let piece; length > 0 && (piece = rest.pop()); length -= piece.text.length) {
      taken.push({ ...piece, text: piece.text.slice(0, length) });
      if (piece.text.length > length) rest.push({ ...piece, text: piece.text.slice(length) });
    }
    return taken;
  };
}

export const isDisguised = (text: string) => pieces(text).some(({ kind }) => kind !== "plain");

const codesOf = (text: string) => Array.from(text, (character) => character.codePointAt(0) ?? 0);

/** "U+200B", or for many characters the first and their number. */
export function codePoints(text: string): string {
  const names = codesOf(text).map((c) => `U+${c.toString(16).toUpperCase().padStart(4, "0")}`);
  return names.length > 3 ? `${names[0] ?? ""} +${names.length - 1}` : names.join(" ");
}

/** What Unicode's tag characters spell. People can't see them, but models read them. */
export function taggedText(text: string): string {
  const letters = codesOf(text).filter((code) => code >= 0xe0020 && code < 0xe007f);
  return letters.map((code) => String.fromCharCode(code - 0xe0000)).join("");
}
