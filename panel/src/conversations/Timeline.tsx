import { ChevronsUpDown } from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useSettled } from "../lib/resource";
import { useQuery } from "../lib/route";
import { plural, words } from "../lib/words";
import { Button, Checkbox, SearchBox, Segments } from "../ui/controls";
import { Text } from "../ui/Text";
import { Legend } from "./Legend";
import { MessageRow } from "./Message";
import {
  type Conversation,
  keyTurns,
  matchingTurns,
  type Message,
  runsOf,
  type Thread,
  threadsOf,
  turnsOf,
} from "./model";

const TURNS_AT_ONCE = 20;

const t = words({
  show: ["Show", "显示"],
  key: ["Key turns", "关键轮次"],
  all: ["All turns", "全部轮次"],
  search: ["Find words, or a turn's number", "查找文字或轮次"],
  found: [(n: number) => `Found in ${plural(n, "turn")}`, (n: number) => `在 ${n} 轮中找到`],
  asSent: ["As the model saw it", "模型实际看到的内容"],
  preamble: ["Seamline's preamble, sent first", "Seamline 加在最前面的说明"],
  setup: ["Show the prompt and tools", "显示提示词和工具"],
  turn: [(n: number) => `Show turn ${n}`, (n: number) => `显示第 ${n} 轮`],
  turns: [
    (from: number, to: number) => `Show turns ${from}–${to}`,
    (from: number, to: number) => `显示第 ${from}–${to} 轮`,
  ],
});

function reveal(id: string) {
  const row = document.getElementById(id);
  row?.scrollIntoView({ block: "center" });
  row?.focus({ preventScroll: true });
}

/** The stitched line from the source's words to the held call. It follows them as rows unfold. */
function Stitch() {
  const line = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const timeline = line.current?.parentElement;
    if (!timeline) return;
    const place = () => {
      const source =
        timeline.querySelector("[data-source] mark") ?? timeline.querySelector("[data-source]");
      const [from, to, all] = [source, timeline.querySelector("[data-joined]"), timeline].map(
        (element) => element?.getBoundingClientRect(),
      );
      if (!from || !to || !all || !line.current) return;
      const [start, end] = [from.top + from.height / 2, to.top + to.height / 2];
      line.current.style.top = `${Math.min(start, end) - all.top}px`;
      line.current.style.height = `${Math.abs(end - start)}px`;
    };
    const observer = new ResizeObserver(place);
    observer.observe(timeline);
    return () => observer.disconnect();
  });
  return <div ref={line} class="stitch" />;
}

function Fold({ messages, onOpen }: { messages: Message[]; onOpen: (turns: number[]) => void }) {
  const turns = turnsOf(messages);
  const [from = 0, to = 0] = [turns.find((turn) => turn > 0), turns.at(-1)];
  return (
    <li class="fold">
      <Button
        kind="quiet"
        icon={ChevronsUpDown}
        onClick={() => onOpen(turns.slice(0, TURNS_AT_ONCE))}
      >
        {to === 0 ? t.setup : from === to ? t.turn(to) : t.turns(from, to)}
      </Button>
    </li>
  );
}

interface TimelineProps {
  conversation: Conversation;
  messages: Message[];
  /** The id of the message to open at; may be empty. */
  target: string;
}

export function Timeline({ conversation, messages, target }: TimelineProps) {
  const threads = useMemo(() => threadsOf(messages), [messages]);
  const key = useMemo(
    () => keyTurns(messages, threads, [target, conversation.tainted_at?.turn_id]),
    [messages, target],
  );
  const [view, setView] = useQuery("show", key.length > 0 ? "key" : "all");
  const [typed, setTyped] = useQuery("q");
  const sought = useSettled(typed.trim());
  const [opened, setOpened] = useState<number[]>([]);
  const [form, setForm] = useQuery("as");
  const asSent = form === "sent";
  const [followed, setFollowed] = useState<Thread>();
  useEffect(() => reveal(target), [target]);
  useEffect(() => reveal(sought ? "" : (followed?.source ?? "")), [followed, sought]);
  useLayoutEffect(() => setOpened([]), [view, sought]);

  const joined = sought
    ? undefined
    : (threads.find((thread) => thread.key === followed?.key) ??
      threads.findLast(({ source, holder }) => target === source || target === holder) ??
      threads.at(-1));
  const follow = (thread: Thread) => {
    setTyped("");
    setFollowed({ ...thread });
  };

  const wanted = useMemo(() => {
    if (sought) return matchingTurns(messages, sought);
    return view === "key" ? key : turnsOf(messages);
  }, [messages, key, view, sought]);
  // Of many turns only those at each end are drawn at first, so that the page stays quick.
  const pinned = sought ? [] : [target, joined?.source, joined?.holder];
  const shown = new Set([
    ...wanted.slice(0, TURNS_AT_ONCE),
    ...wanted.slice(-TURNS_AT_ONCE),
    ...turnsOf(messages.filter(({ id }) => pinned.includes(id))),
    ...(sought ? wanted.filter((turn) => String(turn) === sought) : []),
    ...opened,
  ]);
  const isShown = ({ turn }: Message) => shown.has(turn);

  return (
    <>
      <div class="toolbar">
        {key.length > 0 && (
          <Segments
            label={t.show}
            value={view}
            onChange={setView}
            options={[
              ["key", t.key],
              ["all", t.all],
            ]}
          />
        )}
        <SearchBox label={t.search} value={typed} onChange={setTyped} />
        {sought && (
          <span class="meta" role="status">
            {t.found(wanted.length)}
          </span>
        )}
        <span class="push">
          <Checkbox
            label={t.asSent}
            checked={asSent}
            onChange={(on) => setForm(on ? "sent" : "")}
          />
        </span>
      </div>
      {asSent && conversation.preamble && (
        <section class="stack tight">
          <h2 class="label">{t.preamble}</h2>
          <pre>
            <Text>{conversation.preamble}</Text>
          </pre>
        </section>
      )}
      <div class="timeline">
        <ol>
          {runsOf(messages, isShown).flatMap((run) =>
            run.isShown ? (
              run.messages.map((message, index) => (
                <MessageRow
                  key={message.id}
                  conversation={conversation.id}
                  opensTurn={message.turn !== run.messages[index - 1]?.turn}
                  onFollow={follow}
                  {...{ message, asSent, sought, threads, joined }}
                />
              ))
            ) : (
              <Fold
                key={`fold ${run.first.id}`}
                messages={run.messages}
                onOpen={(turns) => setOpened([...opened, ...turns])}
              />
            ),
          )}
        </ol>
        {joined && <Stitch />}
      </div>
      <Legend />
    </>
  );
}
