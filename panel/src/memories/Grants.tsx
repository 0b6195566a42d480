import { KeyRound } from "lucide-preact";
import { change, withQuery } from "../lib/api";
import { useList } from "../lib/resource";
import { useViewer } from "../lib/viewer";
import { words } from "../lib/words";
import { Button } from "../ui/controls";
import { FormDialog, openDialog } from "../ui/Dialog";
import { Actor, Whose } from "../ui/labels";
import { Empty, Listed } from "../ui/states";
import { Text, Time } from "../ui/Text";
import { toast } from "../ui/toast";
import { MemorySection } from "./Section";

const t = words({
  none: ["Nothing is always allowed", "没有始终允许的项目"],
  noneText: [
    "When you choose “Always allow” on a held call, its value is listed here.",
    "对拦下的调用选择“始终允许”后，对应的值会列在这里。",
  ],
  givenBy: ["Allowed by ", "授权人："],
  request: ["see the request", "查看当时的请求"],
  conversationOnly: ["only in one conversation", "仅限一次对话"],
  withdraw: ["Withdraw", "收回"],
  withdrawTitle: ["Withdraw this grant?", "收回这项授权？"],
  withdrawText: [
    "Calls that use this value will be checked like any other.",
    "之后用到这个值的调用会照常接受检查。",
  ],
  withdrawn: ["Withdrawn.", "已收回。"],
});

interface Grant {
  id: string;
  user: string;
  tool: string;
  argument: string;
  value: string;
  conversation: string | null;
  conversation_only: boolean;
  approval_id: string | null;
  given_by: string;
  given_at: string;
}

export function GrantedValue({
  tool,
  argument,
  value,
}: Pick<Grant, "tool" | "argument" | "value">) {
  return (
    <code>
      <Text>{`${tool} › ${argument} = `}</Text>
      <b>
        <Text>{value}</Text>
      </b>
    </code>
  );
}

function WithdrawDialog({ grant }: { grant: Grant }) {
  const withdraw = async (reason?: string) => {
    await change("DELETE", withQuery(`/grants/${grant.id}`, { reason }));
    toast(t.withdrawn);
  };
  return (
    <FormDialog
      title={t.withdrawTitle}
      action={t.withdraw}
      reason="optional"
      isDangerous
      onSubmit={withdraw}
    >
      <div class="quote">
        <GrantedValue {...grant} />
      </div>
      <p class="lead">{t.withdrawText}</p>
    </FormDialog>
  );
}

export function Grants() {
  const { user } = useViewer();
  const list = useList<Grant>(withQuery("/grants", { user, status: "active" }), "grants");
  return (
    <MemorySection>
      <Listed from={list} empty={<Empty icon={KeyRound} title={t.none} text={t.noneText} />}>
        {(grants) => (
          <ul class="card rows">
            {grants.map((grant) => (
              <li key={grant.id} class="row">
                <div class="grow">
                  <GrantedValue {...grant} />
                  <p class="meta">
                    {t.givenBy}
                    <Actor label={grant.given_by} /> · <Time at={grant.given_at} />
                    {grant.conversation_only && " · "}
                    {grant.conversation_only && (
                      <a href={`#/conversations/${grant.conversation ?? ""}`}>
                        {t.conversationOnly}
                      </a>
                    )}
                    {grant.approval_id && " · "}
                    {grant.approval_id && (
                      <a href={`#/approvals/${grant.approval_id}`}>{t.request}</a>
                    )}
                  </p>
                </div>
                <Whose user={grant.user} />
                <Button onClick={() => openDialog(<WithdrawDialog grant={grant} />)}>
                  {t.withdraw}
                </Button>
              </li>
            ))}
          </ul>
        )}
      </Listed>
    </MemorySection>
  );
}
