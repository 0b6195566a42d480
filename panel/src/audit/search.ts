import { callRules, causesOfDecisions, ownDecisionReasons } from "../approvals/model";
import { inBothLanguages } from "../lib/words";
import { memoryRules, ownReasons } from "../memories/model";
import { alertKinds } from "../overview/model";
import { places, roles, statuses } from "../ui/labels";
import { actions, causes, eventMarks, outcomes } from "./model";

type Phrases = Readonly<Record<string, string>>;

const under = (prefix: string, phrases: Phrases) =>
  inBothLanguages(phrases).map(([name, text]): [string, string] => [prefix + name, text]);

const OTHER_CODES: Record<string, string> = {
  stale: "outcome:stale",
  commandLine: "actor:admin (local)",
};

// All that a row can show in the panel's words, by the code that the API knows it by.
const WORDINGS: [string, string][] = [
  ...[actions, causes].flatMap((phrases) => under("action:", phrases)),
  ...[outcomes, statuses].flatMap((phrases) => under("outcome:", phrases)),
  ...[callRules, memoryRules].flatMap((phrases) => under("rule:", phrases)),
  ...under("reason_code:", ownReasons),
  ...under("reason:", ownDecisionReasons),
  ...under("kind:", alertKinds),
  ...under("role:", roles),
  ...[causesOfDecisions, places, eventMarks]
    .flatMap(inBothLanguages)
    .map(([name, text]): [string, string] => [OTHER_CODES[name] ?? name, text]),
];

const fold = (text: string) => text.normalize("NFKC").toLowerCase();

/** The API's parameters for finding what was typed, in what is recorded or in what is shown. */
export function searchFor(typed: string): { q: string; labels?: string } {
  // Dots and brackets only stand between the parts of a row.
  const sought = fold(typed)
    .split(/[\s·()]+/)
    .filter(Boolean);
  const labels: Record<string, string> = {};
  for (const [code, text] of WORDINGS) {
    const found = sought.filter((word) => fold(text).includes(word));
    if (found.length > 0) labels[code] = [labels[code] ?? [], found].flat().join(" ");
  }
  return {
    q: sought.join(" "),
    labels: Object.keys(labels).length > 0 ? JSON.stringify(labels) : undefined,
  };
}
