import { Copy, Plus } from "lucide-react";
import { useState } from "react";
import {
  type Account,
  makeSshKey,
  removeGitToken,
  removeSshKey,
  type SshKey,
  setGitAuthor,
  setGitToken,
} from "@/api/generated";
import { Item } from "@/features/settings/Item";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { copy } from "@/ui/copy";
import { Rows, Section } from "@/ui/Page";
import { Ago } from "@/ui/Time";
import { EntryDialog } from "./EntryDialog";
import { RemoveButton } from "./RemoveButton";

export function GitAccess({ account: { git_author, ssh_key, tokens } }: { account: Account }) {
  const [editing, edit] = useState<"author" | "token">();
  const close = () => edit(undefined);
  if (!git_author)
    return (
      <Section title="Git" about="You are the server's own user, so git goes by that machine's set-up." />
    );
  return (
    <Section
      title="Git"
      about="The server clones, fetches and pushes as you. No workspace gets your key or tokens."
      actions={
        <Button icon={Plus} onClick={() => edit("token")}>
          Add a token
        </Button>
      }
    >
      <Rows label="Git">
        <Item name="Author" detail={git_author}>
          <Button small aria-label="Change your author" onClick={() => edit("author")}>
            Change
          </Button>
        </Item>
        <SshKeyItem sshKey={ssh_key} />
        {tokens.map(({ site, connected_at, problem }) => (
          <Item
            key={site}
            name={`Token for ${site}`}
            detail={
              problem ?? (
                <>
                  Added <Ago at={connected_at} />
                </>
              )
            }
          >
            <RemoveButton
              what={`your token for ${site}`}
              consequence="roost can then open no pull request there for you."
              remove={() => removeGitToken({ host: site })}
            />
          </Item>
        ))}
      </Rows>
      {editing === "author" && (
        <EntryDialog
          title="Change your git author"
          entries={[{ label: "Name and address", initial: git_author, hint: "As `Ada <ada@example.com>`." }]}
          save={(author) => setGitAuthor({ author })}
          onClose={close}
        />
      )}
      {editing === "token" && (
        <EntryDialog
          title="Add a token"
          entries={[
            { label: "Host", placeholder: "github.com" },
            { label: "Token", secret: true, hint: "It serves git over HTTPS, and pull requests." },
          ]}
          save={(host, token) => setGitToken({ host, token })}
          onClose={close}
        />
      )}
    </Section>
  );
}

function SshKeyItem({ sshKey }: { sshKey: SshKey | null }) {
  const make = useAct(() => makeSshKey());
  if (!sshKey || sshKey.problem)
    return (
      <Item
        name="SSH key"
        detail={sshKey?.problem ?? "The server makes one, and you add it on your git host."}
      >
        <Button small busy={make.busy} onClick={() => make.run()}>
          Make a key
        </Button>
      </Item>
    );
  return (
    <Item name="SSH key" detail={<code>{sshKey.public}</code>}>
      <Button small icon={Copy} aria-label="Copy your public key" onClick={() => copy(sshKey.public)}>
        Copy
      </Button>
      <RemoveButton
        what="your SSH key"
        consequence="The next one is another, which you must add on each git host."
        remove={() => removeSshKey()}
      />
    </Item>
  );
}
