import { CornerLeftUp, Hand, Zap } from "lucide-preact";
import { Arguments } from "../approvals/Arguments";
import { callRules } from "../approvals/model";
import { linkTo } from "../lib/route";
import { named, words } from "../lib/words";
import { Button } from "../ui/controls";
import { nouns, StatusBadge } from "../ui/labels";
import { Text } from "../ui/Text";
import type { Call, Thread } from "./model";

const t = words({
  source: [(turn: string) => `Source: ${turn}`, (turn: string) => `来源：${turn}`],
  review: ["Review", "去处理"],
  decision: ["See the decision", "查看决定"],
});

interface CallBoxProps {
  call: Call;
  /** Whether the line from a source ends here. */
  isJoined: boolean;
  threads: Thread[];
  onFollow: (thread: Thread) => void;
}

export function CallBox({ call, isJoined, threads, onFollow }: CallBoxProps) {
  const isHeld = call.outcome === "held" || call.outcome === "would_hold";
  const rules = [...new Set(call.findings.map(({ rule }) => named(callRules, rule)))];
  const isPending = call.approval_status === "pending";
  return (
    <div
      class={`call stack tight tone-${isHeld ? "danger" : "neutral"}`}
      data-joined={isJoined || undefined}
    >
      <div class="row">
        {isHeld ? <Hand aria-hidden /> : <Zap aria-hidden />}
        <code>
          <b>
            <Text>{call.tool}</Text>
          </b>
        </code>
        <span class="push row">
          <StatusBadge status={call.outcome} />
          {isHeld && call.approval_status && <StatusBadge status={call.approval_status} />}
        </span>
      </div>
      <Arguments of={call.arguments} findings={call.findings} limit={300} />
      {isHeld && (
        <div class="row">
          <p class="grow">{rules.join(" ")}</p>
          {threads.map((thread) => (
            <Button icon={CornerLeftUp} onClick={() => onFollow(thread)}>
              {t.source(nouns.turn(thread.turn))}
            </Button>
          ))}
          {call.approval_id && (
            <Button kind={isPending ? "primary" : "plain"} href={linkTo(call.approval_id)}>
              {isPending ? t.review : t.decision}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
