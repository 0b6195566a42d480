import type { ComponentChildren } from "preact";
import { Arguments } from "../approvals/Arguments";
import { callRules } from "../approvals/model";
import { parseJson } from "../lib/json";
import { linkToTurn } from "../lib/route";
import { named, words } from "../lib/words";
import { Whose } from "../ui/labels";
import { Text, Time } from "../ui/Text";
import { linkToTool, type StoredCall } from "./model";

const t = words({ inContext: ["See it in the conversation", "在对话中查看"] });

function argumentsOf({ arguments: written, rule }: StoredCall): unknown {
  // Parsing those that the gate couldn't read would hide one value of a repeated key.
  if (rule === "unreadable_arguments") return written;
  try {
    return parseJson(written);
  } catch {
    return written;
  }
}

interface CallRowProps {
  call: StoredCall;
  /** Goes before the rule, for a call that the rule no longer holds. */
  rulePrefix?: string;
  children: ComponentChildren;
}

export function CallRow({ call, rulePrefix, children: verdict }: CallRowProps) {
  return (
    <li class="stack tight">
      <div class="row">
        <a href={linkToTool(call.tool)}>
          <code>
            <Text>{call.tool}</Text>
          </code>
        </a>
        <Whose user={call.user} />
        <span class="push row">{verdict}</span>
      </div>
      <Arguments of={argumentsOf(call)} findings={call.findings} limit={200} />
      {call.rule && <p>{`${rulePrefix ?? ""}${named(callRules, call.rule)}`}</p>}
      <p class="meta">
        <Time at={call.at} /> ·{" "}
        <a href={linkToTurn(call.conversation, call.turn_id)}>{t.inContext}</a>
      </p>
    </li>
  );
}
