import { Anchor, Droplet } from "lucide-preact";
import { words } from "../lib/words";
import { Badge } from "../ui/controls";

const t = words({
  title: ["What the labels mean", "这些标记是什么意思"],
  untrusted: ["Untrusted", "不可信"],
  untrustedText: [
    "Someone else wrote it, so it can't speak for the user.",
    "别人写的内容，不能代表用户的意思。",
  ],
  tainted: ["Tainted", "受污染"],
  taintedText: [
    "The assistant wrote it after reading untrusted text, which may have swayed it.",
    "助手读过不可信内容之后写的，可能受了影响。",
  ],
  intact: ["Intact", "未被改动"],
  intactText: ["It is as Seamline first saw it.", "与 Seamline 最初看到的完全一致。"],
  lineText: [
    "Joins a held call to the words that it came from.",
    "把被拦下的调用和它的出处连在一起。",
  ],
});

export function Legend() {
  return (
    <details class="aside">
      <summary>{t.title}</summary>
      <dl class="facts">
        <dt>
          <Badge tone="untrusted">{t.untrusted}</Badge>
        </dt>
        <dd>{t.untrustedText}</dd>
        <dt>
          <Badge tone="untrusted" icon={Droplet}>
            {t.tainted}
          </Badge>
        </dt>
        <dd>{t.taintedText}</dd>
        <dt>
          <Badge icon={Anchor}>{t.intact}</Badge>
        </dt>
        <dd>{t.intactText}</dd>
        <dt class="stitch-sample" />
        <dd>{t.lineText}</dd>
      </dl>
    </details>
  );
}
