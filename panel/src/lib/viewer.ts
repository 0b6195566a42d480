import { createContext } from "preact";
import { useContext } from "preact/hooks";

export type Role = "user" | "reviewer" | "operator" | "admin";

export interface Viewer {
  role: Role;
  /** Whose data is shown: the user who signed in, or the one an admin picked. Null for everyone. */
  user: string | null;
}

/** Who has signed in. */
export interface Account extends Viewer {
  name: string | null;
  token_id: string | null;
}

export const ViewerContext = createContext<Viewer>({ role: "operator", user: null });
export const useViewer = () => useContext(ViewerContext);
export const seesText = (role: Role) => role === "user" || role === "admin";
