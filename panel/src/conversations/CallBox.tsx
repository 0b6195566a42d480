import { CornerLeftUp, Hand, Zap } from "lucide-preact";
import { Arguments } from "../approvals/Arguments";
import { callRules } from "../approvals/model";
import { linkTo } from "../lib/route";
import { named, words } from "../lib/words";
import { Button } from "../ui/controls";
import { nouns, StatusBadge } from "../ui/labels";
import { Text } from "../ui/Text";
import type { Call } from "./model";

const t = words({
  source: [(turn: string) => `Source: ${turn}`, (turn: string) => `来源：${turn}`],
  review: ["Review", "去处理"],
  decision: ["See the decision", "查看决定"],
});

interface CallBoxProps {
  call: Call;
  /** Whether the line from a source ends here. */
  isJoined: boolean;
  onFollow?: () => void;
}

export function CallBox({ call, isJoined, onFollow }: CallBoxProps) {
  const isHeld = call.outcome === "held" || call.outcome === "would_hold";
  const turn = call.findings.find((finding) => finding.turn != null)?.turn;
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
          <p class="grow">{named(callRules, call.findings[0]?.rule ?? "")}</p>
          {onFollow && turn != null && (
            <Button icon={CornerLeftUp} onClick={onFollow}>
              {t.source(nouns.turn(turn))}
            </Button>
          )}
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
