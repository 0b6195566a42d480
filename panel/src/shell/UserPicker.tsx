import { Users } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { withQuery } from "../lib/api";
import { useResource, useSettled } from "../lib/resource";
import { route, setQuery } from "../lib/route";
import { Store, useStore } from "../lib/store";
import { useViewer } from "../lib/viewer";
import { words } from "../lib/words";
import { Button } from "../ui/controls";
import { Empty } from "../ui/states";
import { Text } from "../ui/Text";

const t = words({
  label: ["Show one user's data", "只看某个用户的数据"],
  everyone: ["All users", "全部用户"],
  pick: ["Pick a user", "请选择一个用户"],
  pickText: ["This works on one user's memories at a time.", "此功能一次只处理一个用户的记忆。"],
});

/** The user to whom an admin has narrowed every page. */
export const pickedUser = new Store(route.value.query.get("user"));

// It is kept in the address, and each follows the other.
route.subscribe(() => {
  const user = route.value.query.get("user");
  if (user !== pickedUser.value) pickedUser.set(user);
});
pickedUser.subscribe(() => {
  if (pickedUser.value !== route.value.query.get("user")) setQuery({ user: pickedUser.value });
});

function useUserNames(q: string, limit: number): string[] {
  const { data } = useResource<{ users: { user: string }[] }>(withQuery("/users", { q, limit }));
  return data?.users.map(({ user }) => user) ?? [];
}

export function UserPicker() {
  const picked = useStore(pickedUser);
  const [draft, setDraft] = useState<string | null>(null);
  const names = useUserNames(useSettled(draft ?? ""), 20);
  const listId = useId();
  const pick = (name: string) => {
    pickedUser.set(name || null);
    setDraft(null);
  };
  return (
    <div class="user-picker">
      <label class="search">
        <Users aria-hidden />
        <input
          type="search"
          list={listId}
          aria-label={t.label}
          placeholder={t.everyone}
          value={draft ?? picked ?? ""}
          onInput={({ currentTarget: { value } }) => (value ? setDraft(value) : pick(""))}
          onChange={({ currentTarget: { value } }) => pick(value)}
        />
      </label>
      <datalist id={listId}>
        {names.map((name) => (
          <option value={name} />
        ))}
      </datalist>
    </div>
  );
}

function Pick() {
  return (
    <Empty icon={Users} title={t.pick} text={t.pickText}>
      <div class="row">
        {useUserNames("", 8).map((name) => (
          <Button onClick={() => pickedUser.set(name)}>
            <Text>{name}</Text>
          </Button>
        ))}
      </div>
    </Empty>
  );
}

export function ForOneUser({ children }: { children: (user: string) => ComponentChildren }) {
  const { user } = useViewer();
  return user === null ? <Pick /> : <>{children(user)}</>;
}
