import { diffArrays } from "diff";

/** A stretch of two texts. It is unchanged if both sides are the same. */
export interface Stretch {
  before: string;
  after: string;
}

const RUNS = /(\p{sc=Han}+)|\s+|[^\s\p{sc=Han}\p{P}]+|[^]/gu;
const MOST_EDITS = 1000;
const chinese = new Intl.Segmenter("zh", { granularity: "word" });

// Chinese has no spaces, so the browser's dictionary finds its words.
function split(text: string): string[] {
  return [...text.matchAll(RUNS)].flatMap(([run, han]) =>
    han ? Array.from(chinese.segment(han), ({ segment }) => segment) : [run],
  );
}

// A bridge may end a change, and an unchanged space shouldn't be struck out.
function withoutSharedSpace({ before, after }: Stretch): Stretch[] {
  if (before === after || !before.endsWith(" ") || !after.endsWith(" ")) return [{ before, after }];
  return [
    { before: before.slice(0, -1), after: after.slice(0, -1) },
    { before: " ", after: " " },
  ];
}

export function differences(before: string, after: string): Stretch[] {
  const parts = diffArrays(split(before), split(after), { maxEditLength: MOST_EDITS });
  if (!parts) return [{ before, after }];

  const stretches: Stretch[] = [];
  let open: Stretch | undefined;
  parts.forEach(({ value, added, removed }, index) => {
    const text = value.join("");
    // "11 pm" to "3 am" reads better as one change than as two around a space.
    const isBridge = open !== undefined && text === " " && index + 1 < parts.length;
    if (added || removed || isBridge) {
      if (!open) stretches.push((open = { before: "", after: "" }));
      if (!added) open.before += text;
      if (!removed) open.after += text;
    } else {
      open = undefined;
      stretches.push({ before: text, after: text });
    }
  });
  return stretches.flatMap(withoutSharedSpace);
}
