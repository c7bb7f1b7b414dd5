import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { credential } from "@/api/credential";
import { FIXED } from "@/api/freshness";
import { acceptInvitation, type Invitation, previewInvitation } from "@/api/generated";
import { deviceName } from "@/features/access/deviceName";
import styles from "@/features/access/PairScreen.module.css";
import { useAct } from "@/lib/useAct";
import { Button, buttonClass } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Field, Input } from "@/ui/Field";
import { ErrorNotice, Skeleton } from "@/ui/States";
import { A_ROLE } from "./roles";

/** Opening a link uses nothing up, so a chat app's preview of it can't. */
export function JoinScreen({ secret }: { secret: string }) {
  const { data: invitation, error } = useQuery({
    queryKey: ["invitation"],
    queryFn: () => previewInvitation({ secret }),
    ...FIXED,
  });
  return (
    <main className={styles.screen}>
      <title>Join · roost</title>
      {invitation ? (
        <JoinForm secret={secret} invitation={invitation} />
      ) : error ? (
        <div className={styles.card}>
          <header>
            <img src="/icon.svg" alt="" width={44} height={44} />
            <h1>Join roost</h1>
          </header>
          <ErrorNotice error={error} />
          <a href="/" className={`${buttonClass()} ${styles.submit}`}>
            Go to roost
          </a>
        </div>
      ) : (
        <Skeleton label="the invitation" />
      )}
    </main>
  );
}

function JoinForm({ secret, invitation }: { secret: string; invitation: Invitation }) {
  const { organization, invited_by, role, recovers } = invitation;
  const [name, setName] = useState("");
  const [device, setDevice] = useState(deviceName);
  const [wasSignedIn] = useState(() => Boolean(credential.get()));
  const join = useAct(
    async () => {
      credential.set((await acceptInvitation({ secret, name, device_name: device })).token);
      location.replace("/");
    },
    { inline: true },
  );
  return (
    <form
      className={styles.card}
      onSubmit={(event) => {
        event.preventDefault();
        if (!join.busy) join.run();
      }}
    >
      <header>
        <img src="/icon.svg" alt="" width={44} height={44} />
        <h1>{recovers ? `Sign in as ${recovers}` : `Join ${organization} on roost`}</h1>
        <p className="muted">
          {recovers
            ? `${invited_by} made this link for you. It signs out every other device of yours.`
            : `${invited_by} invites you as ${A_ROLE[role]}.`}
        </p>
      </header>
      {wasSignedIn && (
        <Callout
          text="This browser is signed in already, and would change accounts."
          detail="If the link is for someone else, send it on."
        />
      )}
      {!recovers && (
        <Field label="Your name" hint="One word. Others see it beside all that you do.">
          <Input
            required
            autoFocus
            maxLength={32}
            autoCapitalize="off"
            spellCheck={false}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        </Field>
      )}
      <Field label="This device's name">
        <Input required maxLength={60} value={device} onChange={({ target }) => setDevice(target.value)} />
      </Field>
      <Button type="submit" variant="primary" className={styles.submit} busy={join.busy}>
        {recovers ? "Sign in" : "Join"}
      </Button>
      <ErrorNotice error={join.error} />
    </form>
  );
}
