import { ArrowRight, ScanEye, TriangleAlert } from "lucide-preact";
import { isDisguised } from "../lib/characters";
import { useResource } from "../lib/resource";
import { linkToTurn } from "../lib/route";
import { seesText, useViewer } from "../lib/viewer";
import { named, words } from "../lib/words";
import { type Memory, memoryRules } from "../memories/model";
import { CallContext } from "../review/CallContext";
import { Callout } from "../ui/controls";
import { Passage } from "../ui/Passage";
import { Diff, LongText, Text, Value } from "../ui/Text";
import { TrustBadge, trustReasons } from "../ui/trust";
import { Arguments } from "./Arguments";
import {
  callRules,
  type Evidence,
  type Finding,
  type HeldCall,
  type HeldChange,
  heldValues,
} from "./model";

const t = words({
  call: ["The call", "调用内容"],
  why: ["Why it was held", "为什么拦下"],
  disguised: [
    "This holds invisible or look-alike characters. They are marked in red.",
    "其中含有不可见或形似的字符，已用红色标出。",
  ],
  old: ["Before", "原来的值"],
  proposed: ["Proposed", "提议的值"],
  nothing: ["Nothing is stored", "尚无内容"],
  deleted: ["Deleted", "删除"],
  absorbed: ["Merged into it, and then deleted", "将并入其中并被删除的记忆"],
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

type Reason = Finding & Partial<Evidence>;

const isSamePassage = (one: Reason, other: Reason) =>
  one.turn_id === other.turn_id && one.passage === other.passage;
const markOf = ({ match, value }: Reason) => match ?? value ?? "";

function Source({ of, marks, scope }: { of: Reason; marks: string[]; scope: string | null }) {
  const conversation = seesText(useViewer().role) && (of.conversation ?? scope);
  const href = conversation && of.turn_id ? linkToTurn(conversation, of.turn_id) : undefined;
  return (
    <Passage turn={of.turn} origin={of.origin} href={href}>
      <LongText text={of.passage ?? ""} marks={marks} />
    </Passage>
  );
}

function Absorbed({ id }: { id: string }) {
  const { data } = useResource<Memory>(`/memories/${id}`);
  return <li class="quote">{data ? <Value value={data.value} /> : id}</li>;
}

export function CallDetails({ approval }: { approval: HeldCall }) {
  const { arguments: given, findings, tool } = approval.details;
  const reasons = findings.map((finding, index) => ({ ...finding, ...approval.evidence?.[index] }));
  // Several rules may point at one passage, which is then shown once.
  const passages = reasons.filter(
    (one, index) =>
      (one.match ?? one.passage) &&
      reasons.findIndex((other) => isSamePassage(one, other)) === index,
  );
  return (
    <>
      <DisguiseWarning of={[tool, given]} />
      <div class="sides">
        <section class="stack tight">
          <h3 class="label">{t.call}</h3>
          {/* Nobody should approve what they haven't been shown, so nothing is cut here. */}
          <Arguments of={given} findings={heldValues(approval)} limit={Infinity} />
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
            <Source
              of={one}
              marks={reasons.filter((other) => isSamePassage(one, other)).map(markOf)}
              scope={approval.scope}
            />
          ))}
        </section>
      </div>
      <CallContext approval={approval} />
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
      {approval.details.merged_ids && (
        <section class="stack tight">
          <h3 class="label">{t.absorbed}</h3>
          <ul class="stack tight">
            {approval.details.merged_ids.map((id) => (
              <Absorbed key={id} id={id} />
            ))}
          </ul>
        </section>
      )}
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
