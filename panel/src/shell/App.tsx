import { useLayoutEffect, useState } from "preact/hooks";
import { ask, signInProblem, signIn, token } from "../lib/api";
import { language } from "../lib/preferences";
import { useLoaded } from "../lib/resource";
import { replace, route } from "../lib/route";
import { useStore } from "../lib/store";
import type { Account } from "../lib/viewer";
import { Loaded, Loading } from "../ui/states";
import { Toast, toastError } from "../ui/toast";
import { Shell } from "./Shell";
import { signInProblemText, SignIn } from "./SignIn";
import type { Activity } from "./watch";

/** Spends the code of a sign-in link. True until the server has answered. */
function useSignInLink(): boolean {
  const { page, id, query } = useStore(route);
  const [isSigningIn, setSigningIn] = useState(false);
  useLayoutEffect(() => {
    if (page !== "sign-in") return;
    setSigningIn(true);
    replace(`#/${query.get("next") ?? ""}`);
    void signIn(id).then(() => {
      // An earlier session carries on, and its holder should know that the link did nothing.
      if (signInProblem.value && token.value) toastError(signInProblemText());
      setSigningIn(false);
    });
  }, [page, id]);
  return isSigningIn || page === "sign-in";
}

function Session({ secret }: { secret: string }) {
  // The marks are read before any page is, so that no change falls between the two.
  const me = useLoaded(secret, () =>
    Promise.all([ask<Account>("/me"), ask<Activity>("/activity")]),
  );
  if (me.data) return <Shell me={me.data[0]} activity={me.data[1]} />;
  return (
    <main class="sign-in">
      <Loaded from={me}>{() => null}</Loaded>
    </main>
  );
}

export function App() {
  const secret = useStore(token);
  const isSigningIn = useSignInLink();
  // Words are read as they are drawn, so another language draws everything anew.
  const key = `${useStore(language)} ${secret ?? ""}`;
  return (
    <>
      {isSigningIn ? (
        <Loading />
      ) : secret ? (
        <Session key={key} secret={secret} />
      ) : (
        <SignIn key={key} hasDestination={route.value.page !== ""} />
      )}
      <Toast />
    </>
  );
}
