import { Languages, Moon, Sun } from "lucide-preact";
import { language, theme } from "../lib/preferences";
import { useStore } from "../lib/store";
import { words } from "../lib/words";
import { Button } from "../ui/controls";

const t = words({
  otherLanguage: ["中文", "English"],
  light: ["Light theme", "浅色主题"],
  dark: ["Dark theme", "深色主题"],
});

export function Preferences() {
  const otherTheme = useStore(theme) === "dark" ? "light" : "dark";
  const otherLanguage = useStore(language) === "zh" ? "en" : "zh";
  return (
    <>
      <Button kind="quiet" icon={Languages} onClick={() => language.set(otherLanguage)}>
        <span lang={otherLanguage}>{t.otherLanguage}</span>
      </Button>
      <Button
        kind="quiet"
        icon={otherTheme === "dark" ? Moon : Sun}
        label={t[otherTheme]}
        onClick={() => theme.set(otherTheme)}
      />
    </>
  );
}
