import { CircleAlert, CircleCheck, Plus } from "lucide-react";
import { useState } from "react";
import { connectProvider, type Provider, removeProvider } from "@/api/generated";
import { Item } from "@/features/settings/Item";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Rows, Section } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { Ago } from "@/ui/Time";
import { EntryDialog } from "./EntryDialog";
import { RemoveButton } from "./RemoveButton";

const KEY = { label: "Key", secret: true, hint: "It is encrypted, masked in logs, and never shown again." };
const HOW_TO_GET: Record<string, string> = {
  claude: "For a Claude plan. `claude setup-token` prints one.",
  codex: "For a ChatGPT plan. Run `roost account connect codex` on your own machine.",
};

export function Providers({ providers }: { providers: Provider[] }) {
  const [isAdding, setAdding] = useState(false);
  return (
    <Section
      title="Accounts"
      about="Your agents run on these, and nobody else's do. They get them when they next start."
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Another provider
        </Button>
      }
    >
      <Rows label="Accounts">
        {providers.map((provider) => (
          <ProviderItem key={provider.name} provider={provider} />
        ))}
      </Rows>
      {isAdding && (
        <EntryDialog
          title="Connect another provider"
          entries={[
            { label: "Variable", placeholder: "GROQ_API_KEY", hint: "Where a harness looks for it." },
            KEY,
          ]}
          save={(name, secret) => connectProvider({ name, secret })}
          onClose={() => setAdding(false)}
        />
      )}
    </Section>
  );
}

function ProviderItem({ provider }: { provider: Provider }) {
  const { name, title, takes_a_key, connected_at, problem } = provider;
  const [isConnecting, setConnecting] = useState(false);
  const verb = connected_at ? "Replace" : "Connect";
  const advice = [problem, HOW_TO_GET[name]].filter(Boolean).join(" ");
  return (
    <Item
      name={title}
      beside={
        problem ? (
          <Badge tone="bad" icon={CircleAlert}>
            Connect it again
          </Badge>
        ) : (
          connected_at && (
            <Badge tone="good" icon={CircleCheck}>
              Connected
            </Badge>
          )
        )
      }
      detail={
        connected_at && !problem ? (
          <>
            Added <Ago at={connected_at} />
          </>
        ) : (
          advice && <Sentence text={advice} />
        )
      }
    >
      {takes_a_key && (
        <Button small aria-label={`${verb} your ${title}`} onClick={() => setConnecting(true)}>
          {verb}
        </Button>
      )}
      {connected_at && (
        <RemoveButton
          what={`your ${title}`}
          consequence="An agent that runs may still have it. It stays valid until you revoke it with its provider."
          remove={() => removeProvider({ name })}
        />
      )}
      {isConnecting && (
        <EntryDialog
          title={`${verb} your ${title}`}
          entries={[{ ...KEY, label: title }]}
          save={(secret) => connectProvider({ name, secret })}
          onClose={() => setConnecting(false)}
        />
      )}
    </Item>
  );
}
