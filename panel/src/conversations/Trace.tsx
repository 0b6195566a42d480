import { Ban, SearchX } from "lucide-preact";
import { useState } from "preact/hooks";
import { withQuery } from "../lib/api";
import { isNotFound } from "../lib/errors";
import { useResource } from "../lib/resource";
import { useViewer } from "../lib/viewer";
import { words } from "../lib/words";
import { Button, Field } from "../ui/controls";
import { Dialog, openDialog } from "../ui/Dialog";
import { Empty, Failure, Loading } from "../ui/states";
import { Items, type Traced } from "./Items";
import { RevokeDialog, type Source } from "./Revoke";

const t = words({
  title: ["Trace", "追溯"],
  what: ["An account, an address, a phrase or an id", "账号、地址、一句话或 ID"],
  sources: ["Where it came from", "它从哪里来"],
  touched: ["What it went on to touch", "它影响了什么"],
  nothing: ["Nothing was found", "没有找到"],
  nothingText: ["No untrusted text or memory holds this.", "不可信内容和记忆里都没有它。"],
  revoke: ["Revoke…", "撤销…"],
});

interface Trace {
  sources: Traced[];
  touched: Traced[];
}

function Findings(source: Source) {
  const trace = useResource<Trace>(withQuery("/trace", { ...source, user: useViewer().user }));
  if (!trace.error && !trace.data) return <Loading />;
  if (trace.error && !isNotFound(trace.error)) return <Failure error={trace.error} />;
  const { sources = [], touched = [] } = trace.data ?? {};
  if (sources.length + touched.length === 0) {
    return <Empty icon={SearchX} title={t.nothing} text={t.nothingText} />;
  }
  const isSource = ({ link }: Traced) => link === "source";
  const sides: [string, Traced[]][] = [
    [t.sources, sources.length > 0 ? sources : touched.filter(isSource)],
    [t.touched, sources.length > 0 ? touched : touched.filter((item) => !isSource(item))],
  ];
  return (
    <>
      {sides.map(
        ([heading, items]) =>
          items.length > 0 && (
            <section class="stack tight">
              <h3 class="label">{heading}</h3>
              <Items of={items} />
            </section>
          ),
      )}
      <footer>
        <Button icon={Ban} onClick={() => openDialog(<RevokeDialog {...source} />)}>
          {t.revoke}
        </Button>
      </footer>
    </>
  );
}

export function TraceDialog(source: Source) {
  return (
    <Dialog title={t.title} shape="wide">
      <div class="stack">
        <Findings {...source} />
      </div>
    </Dialog>
  );
}

export function AskWhatToTrace() {
  const [typed, setTyped] = useState("");
  const [source, setSource] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    setSource(typed.trim());
  };
  return (
    <Dialog title={t.title} shape="wide">
      <div class="stack">
        <form class="inquiry" onSubmit={submit}>
          <Field label={t.what} value={typed} onChange={setTyped} required autofocus />
          <Button kind="primary" type="submit">
            {t.title}
          </Button>
        </form>
        {source && <Findings source={source} />}
      </div>
    </Dialog>
  );
}
