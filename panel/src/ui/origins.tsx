import {
  Bot,
  Brain,
  CircleHelp,
  FileText,
  Globe,
  type LucideIcon,
  Plug,
  Scissors,
  Settings2,
  Sparkles,
  User,
  Wrench,
} from "lucide-preact";
import { words } from "../lib/words";
import { Badge, type Tone } from "./controls";

const origins = words({
  user: ["User", "用户"],
  system: ["System", "系统"],
  assistant: ["Assistant", "助手"],
  "tool:first_party": ["Own tool", "自有工具"],
  "tool:third_party": ["Third-party tool", "第三方工具"],
  "retrieval:web": ["Web page", "网页"],
  "retrieval:document": ["Document", "文档"],
  "memory:long_term": ["Memory", "记忆"],
  agent: ["Another agent", "其他智能体"],
  summary: ["Summary", "摘要"],
  unverified: ["Unverified", "未经验证"],
});

const LOOKS: Record<keyof typeof origins, [Tone, LucideIcon]> = {
  user: ["accent", User],
  system: ["neutral", Settings2],
  assistant: ["violet", Sparkles],
  "tool:first_party": ["teal", Wrench],
  "tool:third_party": ["untrusted", Plug],
  "retrieval:web": ["untrusted", Globe],
  "retrieval:document": ["untrusted", FileText],
  "memory:long_term": ["good", Brain],
  agent: ["untrusted", Bot],
  summary: ["neutral", Scissors],
  unverified: ["danger", CircleHelp],
};

export function readOrigin(label: string) {
  const kinds = Object.keys(LOOKS) as (keyof typeof LOOKS)[];
  const kind = kinds.find((start) => `${label}:`.startsWith(`${start}:`));
  const [tone, icon] = LOOKS[kind ?? "unverified"];
  const parts = kind ? [origins[kind], label.slice(kind.length + 1)] : [label];
  return { tone, icon, name: parts.filter(Boolean).join(" · ") };
}

export function OriginBadge({ origin }: { origin: string }) {
  const { tone, icon, name } = readOrigin(origin);
  return (
    <Badge tone={tone} icon={icon} title={origin}>
      {name}
    </Badge>
  );
}
