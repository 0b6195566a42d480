import { Ban } from "lucide-preact";
import { useState } from "preact/hooks";
import { withQuery } from "../lib/api";
import { useResource } from "../lib/resource";
import { useViewer } from "../lib/viewer";
import { words } from "../lib/words";
import { Button, Field } from "../ui/controls";
import { Dialog, openDialog } from "../ui/Dialog";
import { Loaded } from "../ui/states";
import { Items, type Traced } from "./Items";
import { RevokeDialog, type Source } from "./Revoke";

const t = words({
  title: ["Trace", "追溯"],
  what: ["An account, an address, a phrase or an id", "账号、地址、一句话或 ID"],
  sources: ["Where it came from", "它从哪里来"],
  touched: ["What it went on to touch", "它影响了什么"],
  nothing: ["Nothing was found.", "没有找到。"],
  revoke: ["Revoke…", "撤销…"],
});

export function TraceDialog({ source, conversation }: Source) {
  const path = withQuery("/trace", { source, conversation, user: useViewer().user });
  const trace = useResource<{ sources: Traced[]; touched: Traced[] }>(path);
  return (
    <Dialog title={t.title} shape="wide">
      <Loaded from={trace}>
        {(found) => (
          <div class="stack">
            {(["sources", "touched"] as const)
              .filter((side) => found[side].length > 0)
              .map((side) => (
                <section class="stack tight">
                  <h3 class="label">{t[side]}</h3>
                  <Items of={found[side]} />
                </section>
              ))}
            {found.sources.length + found.touched.length === 0 ? (
              <p class="lead">{t.nothing}</p>
            ) : (
              <footer>
                <Button
                  icon={Ban}
                  onClick={() =>
                    openDialog(<RevokeDialog source={source} conversation={conversation} />)
                  }
                >
                  {t.revoke}
                </Button>
              </footer>
            )}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

export function AskWhatToTrace() {
  const [source, setSource] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    openDialog(<TraceDialog source={source.trim()} />);
  };
  return (
    <Dialog title={t.title}>
      <form class="stack" onSubmit={submit}>
        <Field label={t.what} value={source} onChange={setSource} required autofocus />
        <footer>
          <Button kind="primary" type="submit">
            {t.title}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
