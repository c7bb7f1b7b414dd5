import { useNavigate } from "@tanstack/react-router";
import { Ban, CircleCheck } from "lucide-react";
import { useState } from "react";
import { FIXED } from "@/api/freshness";
import { approveLogin, denyLogin, useGetLogin } from "@/api/generated";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Field, Input } from "@/ui/Field";
import { Facts, Page } from "@/ui/Page";
import { EmptyState, ErrorNotice, Loaded } from "@/ui/States";
import { Ago } from "@/ui/Time";
import styles from "./LoginPage.module.css";

type Verdict = "approved" | "denied";

/** Where `roost login` sends its user. */
export function LoginPage({ code }: { code?: string }) {
  const [verdict, setVerdict] = useState<Verdict>();
  return (
    <Page title="Log in a command line" layout="narrow">
      {verdict === "approved" ? (
        <EmptyState icon={CircleCheck} title="Approved">
          Go back to your terminal. You can revoke it in Settings, Devices.
        </EmptyState>
      ) : verdict === "denied" ? (
        <EmptyState icon={Ban} title="Denied">
          It has no access, and its code no longer works.
        </EmptyState>
      ) : code ? (
        <Request code={code} onVerdict={setVerdict} />
      ) : (
        <CodeForm />
      )}
    </Page>
  );
}

function Request({ code, onVerdict }: { code: string; onVerdict: (verdict: Verdict) => void }) {
  const login = useGetLogin(code, { query: { gcTime: 0, ...FIXED } });
  const decide = useAct(
    async (verdict: Verdict) => {
      await (verdict === "approved" ? approveLogin : denyLogin)(code);
      onVerdict(verdict);
    },
    { inline: true },
  );
  return (
    <Loaded query={login} label="the login">
      {(asking) => (
        <div className={styles.request}>
          <p className={styles.code}>{asking.code}</p>
          <Facts
            facts={{
              "Calls itself": asking.name,
              Asked: <Ago at={asking.asked_at} />,
              "Would act as": asking.user,
            }}
          />
          <Callout
            text="Approve only if you have just run `roost login` yourself, and your terminal shows this code."
            detail="Whoever ran it can then do all that you can. If someone sent you this link, deny it."
          />
          <div className={styles.actions}>
            <Button variant="primary" busy={decide.busy} onClick={() => decide.run("approved")}>
              Approve
            </Button>
            <Button busy={decide.busy} onClick={() => decide.run("denied")}>
              Deny
            </Button>
          </div>
          <ErrorNotice error={decide.error} />
        </div>
      )}
    </Loaded>
  );
}

function CodeForm() {
  const [typed, setTyped] = useState("");
  const navigate = useNavigate();
  return (
    <form
      className={styles.request}
      onSubmit={(event) => {
        event.preventDefault();
        void navigate({ to: "/login/{-$code}", params: { code: typed.replace(/\W/g, "") } });
      }}
    >
      <Field label="The code that your terminal shows">
        <Input
          required
          autoFocus
          placeholder="XXXX-XXXX"
          autoCapitalize="characters"
          spellCheck={false}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </Field>
      <div className={styles.actions}>
        <Button type="submit" variant="primary">
          Continue
        </Button>
      </div>
    </form>
  );
}
