import { BadgeCheck, CircleDashed, Droplet, type LucideIcon, TriangleAlert } from "lucide-preact";
import { words } from "../lib/words";
import { Badge, type Tone } from "./controls";

export type Trust = "confirmed" | "unconfirmed" | "tainted" | "low";

export const trusts = words({
  confirmed: ["Confirmed", "已确认"],
  unconfirmed: ["Unconfirmed", "未确认"],
  tainted: ["Tainted", "受污染"],
  low: ["Low trust", "低可信"],
});

export const trustReasons = words({
  confirmed: ["Written or approved by a person.", "由本人写入或批准。"],
  unconfirmed: ["Noted by the assistant; not yet checked.", "助手记下的，还没有人核对过。"],
  imported: ["Imported from a file; not yet confirmed.", "从文件导入，尚未确认。"],
  tainted: [
    "Noted with untrusted text in view, or in a chat that Seamline didn't see.",
    "记录时对话里有不可信内容，或该对话没有经过 Seamline。",
  ],
  low: [
    "It came with wording that is often used to hijack a memory.",
    "写入时带有常被用来篡改记忆的措辞。",
  ],
});

const TRUST_LOOKS: Record<Trust, [Tone, LucideIcon]> = {
  confirmed: ["good", BadgeCheck],
  unconfirmed: ["neutral", CircleDashed],
  tainted: ["untrusted", Droplet],
  low: ["caution", TriangleAlert],
};

/** What a person writes is confirmed, unless it came from a file. */
export const isImported = (trust: Trust, origin?: string) =>
  origin === "user" && trust !== "confirmed";

export const reasonForTrust = (trust: Trust, origin?: string) =>
  trustReasons[isImported(trust, origin) && trust !== "low" ? "imported" : trust];

export function TrustBadge({ trust, origin }: { trust: Trust; origin?: string }) {
  const [tone, icon] = TRUST_LOOKS[trust];
  return (
    <Badge tone={tone} icon={icon} title={reasonForTrust(trust, origin)}>
      {trusts[trust]}
    </Badge>
  );
}
