import { ArrowRight, ScanEye, TriangleAlert } from "lucide-preact";
import { isDisguised } from "../lib/characters";
import { linkToTurn } from "../lib/route";
import { seesText, useViewer } from "../lib/viewer";
import { named, words } from "../lib/words";
import { memoryRules } from "../memories/model";
import { Callout } from "../ui/controls";
import { OriginBadge, TrustBadge, trustReasons } from "../ui/labels";
import { Diff, LongText, Text, Value } from "../ui/Text";
import { Arguments } from "./Arguments";
import {
  callRules,
  type Evidence,
  type Finding,
  type HeldCall,
  type HeldChange,
  turnWords,
} from "./model";

const t = words({
  call: ["The call", "调用内容"],
  why: ["Why it was held", "为什么拦下"],
  inContext: ["See it in the conversation", "在对话中查看"],
  disguised: [
    "This holds invisible or look-alike characters. They are marked in red.",
    "其中含有不可见或形似的字符，已用红色标出。",
  ],
  old: ["Before", "原来的值"],
  proposed: ["Proposed", "提议的值"],
  nothing: ["Nothing is stored", "尚无内容"],
  deleted: ["Deleted", "删除"],
  says: ["The agent's own reason, unchecked: ", "智能体自述的理由（未经核实）："],
});

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.entries(value).flat().flatMap(textsIn) : [];
}

function DisguiseWarning({ of }: { of: unknown }) {
  if (!textsIn(of).some(isDisguised)) return null;
  return (
    <Callout tone="danger" icon={ScanEye}>
      {t.disguised}
    </Callout>
  );
}

function Passage({
  of,
  conversation,
}: {
  of: Finding & Partial<Evidence>;
  conversation: string | null;
}) {
  const mayOpen = seesText(useViewer().role);
  const where = of.conversation ?? conversation;
  return (
    <figure class="passage tone-untrusted">
      <figcaption class="row">
        {of.turn != null && <b>{turnWords.turn(of.turn)}</b>}
        {of.origin && <OriginBadge origin={of.origin} />}
      </figcaption>
      <blockquote>
        {of.match ? (
          <>
            <Text>{of.before ?? ""}</Text>
            <mark>
              <Text>{of.match}</Text>
            </mark>
            <Text>{of.after ?? ""}</Text>
          </>
        ) : (
          <LongText text={of.passage ?? ""} mark={of.value ?? ""} />
        )}
      </blockquote>
      {mayOpen && where && of.turn_id && (
        <a class="meta" href={linkToTurn(where, of.turn_id)}>
          {t.inContext}
        </a>
      )}
    </figure>
  );
}

export function CallDetails({ approval }: { approval: HeldCall }) {
  const { arguments: given, findings, tool } = approval.details;
  const reasons = findings.map((finding, index) => ({ ...finding, ...approval.evidence?.[index] }));
  // Several rules may point at one passage, which is then shown once.
  const passages = reasons.filter(
    (one, index) =>
      (one.match ?? one.passage) &&
      reasons.findIndex((r) => r.turn_id === one.turn_id && r.passage === one.passage) === index,
  );
  return (
    <>
      <DisguiseWarning of={[tool, given]} />
      <div class="sides">
        <section class="stack tight">
          <h3 class="label">{t.call}</h3>
          {/* Nobody should approve what they haven't been shown, so nothing is cut here. */}
          <Arguments of={given} findings={findings} limit={Infinity} />
        </section>
        <section class="stack tight">
          <h3 class="label">{t.why}</h3>
          {[...new Set(findings.map(({ rule }) => named(callRules, rule, approval.reason)))].map(
            (why) => (
              <p>
                <Text>{why}</Text>
              </p>
            ),
          )}
          {passages.map((one) => (
            <Passage of={one} conversation={approval.scope} />
          ))}
        </section>
      </div>
    </>
  );
}

export function ChangeDetails({ approval }: { approval: HeldChange }) {
  const { old_value: before, new_value: after, action, rule, trust, key } = approval.details;
  const isDeletion = action === "delete";
  const side = (only: "before" | "after", value: unknown) =>
    before == null || isDeletion ? (
      <Value value={value} limit={Infinity} />
    ) : (
      <Diff before={before} after={after} only={only} />
    );
  return (
    <>
      <DisguiseWarning of={[key, after]} />
      <div class="comparison">
        <section class="quote">
          <h3 class="label">{t.old}</h3>
          {before == null ? <span class="meta">{t.nothing}</span> : side("before", before)}
        </section>
        <ArrowRight aria-hidden />
        <section class="quote" data-trust={trust}>
          <div class="row">
            <h3 class="label">{t.proposed}</h3>
            <span class="push">{!isDeletion && <TrustBadge trust={trust} />}</span>
          </div>
          {isDeletion ? <del>{t.deleted}</del> : side("after", after)}
        </section>
      </div>
      <div class="stack tight">
        <p>{named(memoryRules, rule, approval.reason)}</p>
        {trust === "low" && (
          <Callout tone="caution" icon={TriangleAlert}>
            {trustReasons.low}
          </Callout>
        )}
        {approval.details.writer_reason && (
          <p class="meta">
            {t.says}
            <Text>{approval.details.writer_reason}</Text>
          </p>
        )}
      </div>
    </>
  );
}
