import { ChevronsUpDown } from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { words } from "../lib/words";
import { Button, Checkbox, Segments } from "../ui/controls";
import { Text } from "../ui/Text";
import { MessageRow } from "./Message";
import { type Conversation, keyTurns, type Message, runsOf, type Thread, threadsOf } from "./model";

const TURNS_AT_ONCE = 50;

const t = words({
  show: ["Show", "显示"],
  key: ["Key turns", "关键轮次"],
  all: ["All turns", "全部轮次"],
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
  const turns = [...new Set(messages.map(({ turn }) => turn))].sort((a, b) => a - b);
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
  const [view, setView] = useState(key.size > 0 ? "key" : "all");
  const [opened, setOpened] = useState<ReadonlySet<number>>(new Set());
  const [asSent, setAsSent] = useState(false);
  const [followed, setFollowed] = useState("");
  useEffect(() => reveal(target), [target]);

  const joined =
    threads.find((thread) => thread.key === followed) ??
    threads.findLast(({ source, holder }) => target === source || target === holder) ??
    threads.at(-1);
  const follow = (thread: Thread) => {
    setFollowed(thread.key);
    reveal(thread.source);
  };
  // Even "all" unfolds a long conversation step by step, so that the page stays quick.
  const isAtAnEnd = (turn: number) =>
    turn <= TURNS_AT_ONCE || turn > conversation.turns - TURNS_AT_ONCE;
  const isShown = ({ turn }: Message) =>
    key.has(turn) || opened.has(turn) || (view === "all" && isAtAnEnd(turn));
  const changeView = (next: string) => {
    setView(next);
    setOpened(new Set());
  };

  return (
    <>
      <div class="toolbar">
        {key.size > 0 && (
          <Segments
            label={t.show}
            value={view}
            onChange={changeView}
            options={[
              ["key", t.key],
              ["all", t.all],
            ]}
          />
        )}
        <span class="push">
          <Checkbox label={t.asSent} checked={asSent} onChange={setAsSent} />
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
                  {...{ message, asSent, threads, joined }}
                />
              ))
            ) : (
              <Fold
                key={`fold ${run.first.id}`}
                messages={run.messages}
                onOpen={(turns) => setOpened(new Set([...opened, ...turns]))}
              />
            ),
          )}
        </ol>
        {joined && <Stitch />}
      </div>
    </>
  );
}
