import { CircleAlert } from "lucide-preact";
import { endings, signInProblem } from "../lib/api";
import { useStore } from "../lib/store";
import { words } from "../lib/words";
import { Callout } from "../ui/controls";
import { Preferences } from "./Preferences";

const t = words({
  title: ["Sign in with a link", "用链接登录"],
  lead: [
    "Seamline has no passwords. A link signs you in, and works once.",
    "Seamline 不用密码。打开登录链接即可登录，每个链接只能用一次。",
  ],
  appTitle: ["If you came from an app", "如果你从某个应用过来"],
  app: ["Go back to it and ask for a new link to this panel.", "请回到该应用，重新获取面板链接。"],
  ownerTitle: ["If you run Seamline", "如果 Seamline 由你运行"],
  owner: ["Run this where it is installed:", "请在安装它的机器上运行："],
  stay: [
    "Keep this tab open. It will go on to your page once you have signed in.",
    "请保留此标签页。登录后，它会自动打开你要看的页面。",
  ],
  unheard: [
    "You are signed out in this browser, but Seamline couldn't be reached. The session ends there as soon as this page can reach it, and within 12 hours in any case.",
    "你已在此浏览器中退出，但暂时连不上 Seamline。此页面一旦连上，会话就会结束；最迟 12 小时后也会失效。",
  ],
  expired: ["Your session has ended.", "你的会话已结束。"],
  bad_link: ["That link has expired, or was used already.", "该链接已过期，或已被使用。"],
  unreachable: [
    "Seamline didn't answer. Open the link again.",
    "Seamline 没有响应，请重新打开链接。",
  ],
});

export const signInProblemText = () => signInProblem.value && t[signInProblem.value];

export function SignIn({ hasDestination }: { hasDestination: boolean }) {
  useStore(signInProblem);
  const isUnheard = useStore(endings).length > 0;
  return (
    <main class="sign-in">
      <div class="card stack">
        {/* It could not be loaded offline. */}
        {!isUnheard && <img src="panel/icon.svg" alt="Seamline" width="44" height="44" />}
        <div>
          <h1>{t.title}</h1>
          <p class="lead">{t.lead}</p>
        </div>
        {signInProblem.value && (
          <Callout tone="danger" icon={CircleAlert}>
            <span role="alert">{signInProblemText()}</span>
          </Callout>
        )}
        {isUnheard && (
          <Callout tone="caution" icon={CircleAlert}>
            <span role="status">{t.unheard}</span>
          </Callout>
        )}
        <section>
          <h2>{t.appTitle}</h2>
          <p>{t.app}</p>
        </section>
        <section>
          <h2>{t.ownerTitle}</h2>
          <p>{t.owner}</p>
          <pre>seamline open</pre>
        </section>
        {hasDestination && <p class="meta">{t.stay}</p>}
      </div>
      <div class="row">
        <Preferences />
      </div>
    </main>
  );
}
