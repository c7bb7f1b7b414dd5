import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { useEffect, useLayoutEffect, useState, useSyncExternalStore } from "react";
import { credential } from "@/api/credential";
import { getGetServerUrl } from "@/api/generated";
import { followEvents, queries } from "@/api/live";
import { respond } from "@/api/request";
import { PairScreen } from "@/features/access/PairScreen";
import { JoinScreen } from "@/features/people/JoinScreen";
import { useTheme } from "@/lib/media";
import { Confirmation } from "@/ui/confirm";
import { Toasts } from "@/ui/toast";
import { joinSecret } from "./link";
import { router } from "./router";

export function App({ linkRefusal }: { linkRefusal: unknown }) {
  const token = useSyncExternalStore(credential.subscribe, credential.get);
  const [theme] = useTheme();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return (
    <QueryClientProvider client={queries}>
      {joinSecret ? (
        <JoinScreen secret={joinSecret} />
      ) : token ? (
        <Workbench key={token} />
      ) : (
        <PairScreen refusal={linkRefusal} />
      )}
      <Confirmation />
      <Toasts />
    </QueryClientProvider>
  );
}

/** No view asks for anything until the number of the last event is known, so none misses a change. */
function Workbench() {
  const [isFollowing, setFollowing] = useState(false);
  useEffect(() => {
    const following = respond(getGetServerUrl())
      .then(
        (response) => Number(response.headers.get("Roost-Event")),
        () => undefined,
      )
      .then((lastEvent) => {
        setFollowing(true);
        return followEvents(lastEvent);
      });
    return () => {
      void following.then((stop) => stop());
      queries.clear();
    };
  }, []);
  return isFollowing && <RouterProvider router={router} />;
}
