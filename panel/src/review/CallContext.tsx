import { Hand } from "lucide-preact";
import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { Arguments } from "../approvals/Arguments";
import type { HeldCall } from "../approvals/model";
import { useResource } from "../lib/resource";
import { words } from "../lib/words";
import { Badge } from "../ui/controls";
import { nouns } from "../ui/labels";
import { OriginBadge } from "../ui/origins";
import { Loaded } from "../ui/states";
import { LongText, Text } from "../ui/Text";

const t = words({
  title: ["The turns around this call", "这次调用前后的对话"],
  gone: ["The conversation is no longer stored.", "这段对话已不再保存。"],
  untrusted: ["Untrusted", "不可信"],
  here: ["The call was held here", "调用在此处被拦下"],
});

interface Turn {
  id: string;
  turn: number;
  origin: string;
  untrusted: boolean;
  text: string;
  calls: { tool: string; arguments: unknown }[];
  has_call: boolean;
}

function Message({ of }: { of: Turn }) {
  if (!of.text.trim() && of.calls.length === 0) return null;
  return (
    <li class={of.untrusted ? "passage tone-untrusted" : "said"}>
      <div class="row meta">
        {nouns.turn(of.turn)}
        <OriginBadge origin={of.origin} />
        {of.untrusted && <Badge tone="untrusted">{t.untrusted}</Badge>}
      </div>
      {of.text && (
        <p>
          <LongText text={of.text} />
        </p>
      )}
      {of.calls.map((call) => (
        <>
          <code>
            <Text>{call.tool}</Text>
          </code>
          <Arguments of={call.arguments} findings={[]} limit={300} />
        </>
      ))}
    </li>
  );
}

function Turns({ id }: { id: string }) {
  return (
    <Loaded from={useResource<{ turns: Turn[] }>(`/approvals/${id}/context`)}>
      {({ turns }) => (
        <ol class="stack tight">
          {turns.length === 0 && <li class="meta">{t.gone}</li>}
          {turns.map((turn) => (
            <Fragment key={turn.id}>
              <Message of={turn} />
              {turn.has_call && (
                <li>
                  <Badge tone="danger" icon={Hand}>
                    {t.here}
                  </Badge>
                </li>
              )}
            </Fragment>
          ))}
        </ol>
      )}
    </Loaded>
  );
}

/** A reviewer can't open the conversation, and is shown this much while the call waits. */
export function CallContext({ approval }: { approval: HeldCall }) {
  const [isOpen, setOpen] = useState(false);
  if (approval.status !== "pending" || approval.approver !== "reviewer") return null;
  return (
    <details class="aside" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{t.title}</summary>
      {isOpen && <Turns id={approval.id} />}
    </details>
  );
}
