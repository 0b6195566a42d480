import { Store } from "./store";

function preference<T extends string>(
  name: string,
  choices: T[],
  usual: T,
  apply: (value: T) => void,
): Store<T> {
  const key = `seamline.${name}`;
  const store = new Store(choices.find((choice) => choice === localStorage.getItem(key)) ?? usual);
  apply(store.value);
  store.subscribe(() => {
    localStorage.setItem(key, store.value);
    apply(store.value);
  });
  return store;
}

const root = document.documentElement;

export const language = preference(
  "language",
  ["en", "zh"],
  navigator.language.startsWith("zh") ? "zh" : "en",
  (value) => (root.lang = value === "zh" ? "zh-CN" : "en"),
);

export const theme = preference(
  "theme",
  ["light", "dark"],
  matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
  (value) => (root.dataset.theme = value),
);
