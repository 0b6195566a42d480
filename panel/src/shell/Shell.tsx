import {
  Brain,
  ChartColumn,
  Compass,
  Hand,
  LogOut,
  type LucideIcon,
  MessagesSquare,
  ScrollText,
  Wrench,
} from "lucide-preact";
import type { FunctionComponent } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Approvals } from "../approvals/Approvals";
import { Audit } from "../audit/Audit";
import { Conversations } from "../conversations/Conversations";
import { Revocations } from "../conversations/Revocations";
import { Scan } from "../conversations/Scan";
import { signOut, withQuery } from "../lib/api";
import { useResource } from "../lib/resource";
import { type Route, route } from "../lib/route";
import { useStore } from "../lib/store";
import { type Account, type Role, type Viewer, ViewerContext } from "../lib/viewer";
import { words } from "../lib/words";
import { Grants } from "../memories/Grants";
import { Memories } from "../memories/Memories";
import { Snapshots } from "../memories/Snapshots";
import { Tidy } from "../memories/Tidy";
import { Overview } from "../overview/Overview";
import { Tools } from "../tools/Tools";
import { Button } from "../ui/controls";
import { closeDialog, OpenDialog } from "../ui/Dialog";
import { roles, staffName } from "../ui/labels";
import { Page } from "../ui/Page";
import { Empty } from "../ui/states";
import { Text } from "../ui/Text";
import { report } from "../ui/toast";
import { Preferences } from "./Preferences";
import { pickedUser, UserPicker } from "./UserPicker";
import { type Activity, useWatch } from "./watch";

const MOST_COUNTED = 20;

const t = words({
  memories: ["Memories", "记忆"],
  approvals: ["Approvals", "审批"],
  conversations: ["Conversations", "对话"],
  overview: ["Overview", "概览"],
  tools: ["Tools", "工具"],
  audit: ["Audit log", "审计日志"],
  sections: ["Sections", "栏目"],
  skip: ["Skip to the page", "跳到正文"],
  signOut: ["Sign out", "退出登录"],
  noPage: ["No such page", "没有这个页面"],
  notYours: ["This page isn't for your role, or doesn't exist", "该页面不存在，或你的角色无权查看"],
  home: ["Go to the start", "回到首页"],
});

type SectionName = "memories" | "approvals" | "conversations" | "overview" | "tools" | "audit";

const SECTIONS: Record<
  SectionName,
  { icon: LucideIcon; pages: Record<string, FunctionComponent<Route>> }
> = {
  memories: {
    icon: Brain,
    pages: { memories: Memories, tidy: Tidy, snapshots: Snapshots, grants: Grants },
  },
  approvals: { icon: Hand, pages: { approvals: Approvals } },
  conversations: {
    icon: MessagesSquare,
    pages: { conversations: Conversations, scan: Scan, revocations: Revocations },
  },
  overview: { icon: ChartColumn, pages: { overview: Overview } },
  tools: { icon: Wrench, pages: { tools: Tools } },
  audit: { icon: ScrollText, pages: { audit: Audit } },
};

// The API enforces each role's rights. This only keeps pages that it would refuse out of sight.
const SECTIONS_OF: Record<Role, [SectionName, ...SectionName[]]> = {
  user: ["memories", "approvals", "conversations", "overview", "audit"],
  admin: ["overview", "approvals", "tools", "memories", "conversations", "audit"],
  reviewer: ["approvals"],
  operator: ["overview"],
};

function NoPage() {
  return (
    <Page title={t.noPage}>
      <Empty icon={Compass} title={t.notYours}>
        <Button href="#/">{t.home}</Button>
      </Empty>
    </Page>
  );
}

function useWaitingCount({ role, user }: Viewer): number {
  const path = withQuery("/approvals", { user, status: "pending", limit: MOST_COUNTED + 1 });
  const { data } = useResource<{ approvals: unknown[] }>(role === "operator" ? null : path);
  return data?.approvals.length ?? 0;
}

function Navigation({ viewer, current }: { viewer: Viewer; current?: SectionName }) {
  const waiting = useWaitingCount(viewer);
  return (
    <nav class="sections" aria-label={t.sections}>
      {SECTIONS_OF[viewer.role].map((name) => {
        const Icon = SECTIONS[name].icon;
        return (
          <a href={`#/${name}`} aria-current={name === current ? "page" : undefined}>
            <Icon aria-hidden />
            {t[name]}
            {name === "approvals" && waiting > 0 && (
              <span class="count">{waiting > MOST_COUNTED ? `${MOST_COUNTED}+` : waiting}</span>
            )}
          </a>
        );
      })}
    </nav>
  );
}

export function Shell({ me, activity }: { me: Account; activity: Activity }) {
  const picked = useStore(pickedUser);
  const user = me.role === "admin" ? picked : me.user;
  const viewer = useMemo(() => ({ role: me.role, user }), [me.role, user]);
  const name = me.name ?? me.user;
  const here = useStore(route);
  const page = here.page || SECTIONS_OF[me.role][0];
  const section = SECTIONS_OF[me.role].find((name) => Object.hasOwn(SECTIONS[name].pages, page));
  const Shown = (section && SECTIONS[section].pages[page]) ?? NoPage;
  useWatch(activity, user, section === "conversations");

  const main = useRef<HTMLElement>(null);
  const focusPage = () => main.current?.focus({ preventScroll: true });
  useLayoutEffect(closeDialog, [page, here.id, here.part]);
  // A memory opens in a drawer above its list, which stays where it is.
  useLayoutEffect(() => {
    scrollTo(0, 0);
    if (!main.current?.querySelector("dialog")) focusPage();
  }, [page, page === "memories" || here.id]);

  return (
    <ViewerContext.Provider value={viewer}>
      <div class="shell">
        <header class="sidebar">
          <button class="skip button primary" onClick={focusPage}>
            {t.skip}
          </button>
          <a class="brand" href="#/">
            <img src="panel/icon.svg" alt="" width="28" height="28" />
            Seamline
          </a>
          {me.role === "admin" && <UserPicker />}
          <Navigation viewer={viewer} current={section} />
          <div class="account">
            <p>
              <b>
                <Text>{name ?? roles[me.role]}</Text>
              </b>
              <span class="meta">{name ? roles[me.role] : staffName("", me.token_id ?? "")}</span>
            </p>
            <Preferences />
            <Button
              kind="quiet"
              icon={LogOut}
              label={t.signOut}
              onClick={() => report(signOut())}
            />
          </div>
        </header>
        <main ref={main} tabIndex={-1}>
          <Shown key={page} {...here} />
        </main>
      </div>
      <OpenDialog />
    </ViewerContext.Provider>
  );
}
