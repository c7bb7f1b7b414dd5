import { CircleAlert, Copy, Lock, Plus, RefreshCw, Trash2, TriangleAlert, Users } from "lucide-react";
import {
  addVault,
  refreshVault,
  removeVault,
  shareVault,
  useGetAccount,
  useListVaults,
  type Vault,
} from "@/api/generated";
import { Item } from "@/features/settings/Item";
import { useParam } from "@/lib/address";
import { act, useAct } from "@/lib/useAct";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { confirm } from "@/ui/confirm";
import { copy } from "@/ui/copy";
import { Menu } from "@/ui/Menu";
import { Rows, Section } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { Loaded } from "@/ui/States";
import { Ago } from "@/ui/Time";
import { toast } from "@/ui/toast";
import { AddVaultDialog } from "./AddVaultDialog";
import { VAULT_KINDS } from "./scope";

export function VaultsSection() {
  const vaults = useListVaults({ query: { staleTime: 0 } });
  const [adding, setAdding] = useParam("vault");
  return (
    <Section
      title="Vaults"
      about="Folders of reference material that you can give a session."
      actions={
        <Button icon={Plus} onClick={() => setAdding("new")}>
          Add
        </Button>
      }
    >
      <Loaded query={vaults} label="the vaults">
        {(all) => (
          <Rows label="Vaults">
            {all.map((vault) => (
              <VaultItem key={vault.name} vault={vault} />
            ))}
          </Rows>
        )}
      </Loaded>
      {adding && <AddVaultDialog onClose={() => setAdding(undefined)} />}
    </Section>
  );
}

function VaultItem({ vault }: { vault: Vault }) {
  const { name, kind, path, url, description, problem, refreshed_at, refresh_failure } = vault;
  const { icon: Icon, word } = VAULT_KINDS[kind];
  const isTheirs = kind !== "roost" && !vault.shared_by;
  const isOnATeam = useGetAccount().data?.needed;
  const refresh = useAct(() => refreshVault(name, {}));
  const trouble = problem ? problem.message : refresh_failure;
  return (
    <Item
      emblem={<Icon />}
      name={name}
      beside={
        <>
          <Badge>{vault.obsidian && url ? `${word} · Obsidian` : word}</Badge>
          {vault.shared && <Badge icon={Users}>Shared by {vault.shared_by ?? "you"}</Badge>}
          <State vault={vault} />
        </>
      }
      detail={
        <>
          {description && <p>{description}</p>}
          {kind !== "roost" && !problem && (
            <p>
              <code>{url ?? path}</code>
              {refreshed_at && (
                <>
                  {" · refreshed "}
                  <Ago at={refreshed_at} />
                </>
              )}
            </p>
          )}
          {trouble && (
            <p>
              <Sentence text={trouble} />
              {problem && (url ? " Refresh clones it again." : " Put it right, or remove the vault.")}
            </p>
          )}
        </>
      }
    >
      {url && (
        <Button
          small
          icon={RefreshCw}
          aria-label={`Refresh ${name}`}
          busy={refresh.busy}
          onClick={() => refresh.run()}
        >
          Refresh
        </Button>
      )}
      <Menu
        label={`More for ${name}`}
        entries={[
          { label: "Copy its path", icon: Copy, run: () => copy(path) },
          isTheirs &&
            isOnATeam && {
              label: vault.shared ? "Stop sharing it" : "Share it with your organization",
              icon: Users,
              run: () => act(() => shareVault(name, { shared: !vault.shared })),
            },
          isTheirs && {
            label: "Remove",
            icon: Trash2,
            danger: true,
            run: () => act(() => remove(vault)),
          },
        ]}
      />
    </Item>
  );
}

function State({ vault }: { vault: Vault }) {
  if (vault.problem)
    return (
      <Badge bare tone="bad" icon={CircleAlert}>
        Unusable
      </Badge>
    );
  if (vault.refresh_failure)
    return (
      <Badge bare icon={TriangleAlert}>
        Not refreshed
      </Badge>
    );
  return (
    vault.kind === "roost" && (
      <Badge bare icon={Lock}>
        Read-only
      </Badge>
    )
  );
}

async function remove({ name, path, url, description, ssh_key }: Vault): Promise<void> {
  const files = url
    ? "roost's clone goes too, unless it holds work that isn't pushed."
    : "Its folder stays as it is.";
  const body = `Sessions that have it will resume without it. ${files}`;
  if (!(await confirm({ title: `Remove ${name}?`, body, action: "Remove", danger: true }))) return;
  const { kept } = await removeVault(name);
  if (url && kept)
    return toast(`Removed ${name}`, { detail: `Work that isn't pushed stays in \`${path}\`.` });
  const run = () => act(() => addVault({ source: url ?? path, name, description, ssh_key }));
  toast(`Removed ${name}`, { action: { label: "Undo", run } });
}
