import { useState } from "preact/hooks";
import { download, withQuery } from "../lib/api";
import { useViewer } from "../lib/viewer";
import { words } from "../lib/words";
import { ForOneUser } from "../shell/UserPicker";
import { Segments } from "../ui/controls";
import { FormDialog } from "../ui/Dialog";

const t = words({
  title: ["Export memories", "导出记忆"],
  text: [
    "Keep the file as a copy, or edit it in any editor and import it again.",
    "文件可以留作备份，也可以用任何编辑器修改后再导入。",
  ],
  format: ["Format", "格式"],
  download: ["Download", "下载"],
});

export function ExportDialog() {
  const { user } = useViewer();
  const [format, setFormat] = useState("json");
  const save = () => download(withQuery("/memory-export", { user, format }), `memories.${format}`);
  return (
    <FormDialog title={t.title} action={t.download} isReady={user !== null} onSubmit={save}>
      <ForOneUser>
        {() => (
          <div class="stack">
            <p class="lead">{t.text}</p>
            <div>
              <Segments
                label={t.format}
                value={format}
                onChange={setFormat}
                options={[
                  ["json", "JSON"],
                  ["jsonl", "JSON Lines"],
                ]}
              />
            </div>
          </div>
        )}
      </ForOneUser>
    </FormDialog>
  );
}
