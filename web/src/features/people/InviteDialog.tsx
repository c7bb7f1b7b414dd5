import { Copy } from "lucide-react";
import { useState } from "react";
import {
  createInvitation,
  type InvitationLink,
  offerRecovery,
  type Teammate,
  useListOrganizations,
} from "@/api/generated";
import { useStanding } from "@/api/me";
import { moment } from "@/lib/format";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { copy } from "@/ui/copy";
import { Dialog } from "@/ui/Dialog";
import { Field, Input, Select } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import { ProblemNotice } from "@/ui/States";
import styles from "./People.module.css";

type Props = {
  /** For whom it makes a way back in, and not an invitation. */
  recovering?: Teammate;
  onClose: () => void;
};

export function InviteDialog({ recovering, onClose }: Props) {
  const { me, hasCompany } = useStanding();
  const { data: organizations = [] } = useListOrganizations();
  const [note, setNote] = useState("");
  const [chosen, choose] = useState<string>();
  const [role, setRole] = useState<"member" | "owner">("member");
  const [link, setLink] = useState<InvitationLink>();
  const organization = chosen ?? me?.organization;
  const isEmpty = organizations.some(({ name, people }) => name === organization && !people);
  const force = me?.has_company === false; // the warning is on the screen
  const make = useAct(
    async () =>
      setLink(
        await (recovering
          ? offerRecovery(recovering.id, { force })
          : createInvitation({ note, organization, role: isEmpty ? "owner" : role, force })),
      ),
    { inline: true },
  );

  const title = recovering ? `Let ${recovering.name} back in` : "Invite someone";
  if (link) return <LinkDialog title={title} link={link} onClose={onClose} />;
  return (
    <FormDialog size="small" title={title} onClose={onClose} act={make} action="Make a link">
      {!hasCompany && (
        <Callout
          text="Once a second person joins, `host` is refused, for you too."
          detail="A shell there would be the server's own user. New worktrees get a sandbox, so land the work that is on `host` first."
        />
      )}
      {recovering ? (
        <p>
          Whoever opens the link is signed in as {recovering.name}, with their private projects and logins.
          That signs out all their other devices, and goes into the audit log.
        </p>
      ) : (
        <>
          <Field label="For whom" hint="A note for the list of invitations. They choose their own name.">
            <Input maxLength={80} value={note} onChange={({ target }) => setNote(target.value)} />
          </Field>
          {organizations.length > 1 && (
            <Field label="Organization">
              <Select value={organization} onChange={({ target }) => choose(target.value)}>
                {organizations.map(({ id, name }) => (
                  <option key={id}>{name}</option>
                ))}
              </Select>
            </Field>
          )}
          <Field label="Role" hint="An owner invites and removes people, and reads the audit log.">
            <Select
              value={isEmpty ? "owner" : role}
              disabled={isEmpty}
              onChange={({ target }) => setRole(target.value as typeof role)}
            >
              <option value="member">Member</option>
              <option value="owner">Owner</option>
            </Select>
          </Field>
        </>
      )}
    </FormDialog>
  );
}

function LinkDialog({ title, link, onClose }: { title: string; link: InvitationLink; onClose: () => void }) {
  return (
    <Dialog
      open
      size="small"
      title={title}
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Done</Button>
          <Button data-autofocus variant="primary" icon={Copy} onClick={() => copy(link.url)}>
            Copy the link
          </Button>
        </>
      }
    >
      <p>Send this privately. It works once, until {moment(link.expires_at)}, and is not shown again.</p>
      <code className={styles.link}>{link.url}</code>
      <ProblemNotice problem={link.problem} />
    </Dialog>
  );
}
