import { Building2, MailPlus, Pencil, Plus, UserRoundPlus } from "lucide-react";
import { useState } from "react";
import {
  createOrganization,
  type Invitation,
  renameMe,
  renameOrganization,
  revokeInvitation,
  type Teammate,
  useListInvitations,
  useListOrganizations,
  useListPeople,
} from "@/api/generated";
import { useStanding } from "@/api/me";
import { Item } from "@/features/settings/Item";
import { useActions } from "@/lib/actions";
import { counted, moment } from "@/lib/format";
import { useAct } from "@/lib/useAct";
import { Button, IconButton } from "@/ui/Button";
import { Rows, Section } from "@/ui/Page";
import { Loaded } from "@/ui/States";
import { InviteDialog } from "./InviteDialog";
import { NameDialog, type Naming } from "./NameDialog";
import { PersonItem } from "./PersonItem";
import { A_ROLE } from "./roles";

export function PeopleSection() {
  const { me, isOwner, isOperator } = useStanding();
  const people = useListPeople();
  const [inviting, setInviting] = useState<{ recovering?: Teammate }>();
  const [naming, setNaming] = useState<Naming>();
  const invite = { label: "Invite someone", icon: UserRoundPlus, run: () => setInviting({}) };
  useActions("People", [isOwner && invite]);
  const rename = ({ name }: Teammate) =>
    setNaming({ title: "Change your name", name, save: (next) => renameMe({ name: next }) });
  return (
    <>
      <Section
        title="People"
        about="A project is private until its owner shares it with the organization."
        actions={
          isOwner && (
            <Button variant="primary" icon={invite.icon} onClick={invite.run}>
              {invite.label}
            </Button>
          )
        }
      >
        <Loaded query={people} label="the people">
          {(all) => (
            <Rows label="People">
              {all.map((person) => (
                <PersonItem
                  key={person.id}
                  person={person}
                  showsOrganization={all.some(({ organization }) => organization !== person.organization)}
                  onRename={() => rename(person)}
                  onRecover={() => setInviting({ recovering: person })}
                />
              ))}
            </Rows>
          )}
        </Loaded>
      </Section>
      {me && isOwner && <Invitations />}
      {me && isOperator && <Organizations onName={setNaming} />}
      {inviting && <InviteDialog {...inviting} onClose={() => setInviting(undefined)} />}
      {naming && <NameDialog naming={naming} onClose={() => setNaming(undefined)} />}
    </>
  );
}

function Invitations() {
  const { data: invitations } = useListInvitations({ query: { refetchOnMount: "always" } }); // they expire
  if (!invitations?.length) return null;
  return (
    <Section title="Open invitations">
      <Rows label="Open invitations">
        {invitations.map((invitation) => (
          <InvitationItem key={invitation.id} invitation={invitation} />
        ))}
      </Rows>
    </Section>
  );
}

function InvitationItem({ invitation }: { invitation: Invitation }) {
  const { id, note, role, organization, invited_by, recovers, expires_at } = invitation;
  const revoke = useAct(() => revokeInvitation(id));
  const terms = recovers ? "A way back in" : `As ${A_ROLE[role]} of ${organization}`;
  return (
    <Item
      emblem={<MailPlus />}
      name={note || `Invitation ${id}`}
      detail={`${terms}, from ${invited_by}, until ${moment(expires_at)}`}
    >
      <Button small aria-label={`Revoke ${note || id}`} busy={revoke.busy} onClick={() => revoke.run()}>
        Revoke
      </Button>
    </Item>
  );
}

function Organizations({ onName }: { onName: (naming: Naming) => void }) {
  const organizations = useListOrganizations();
  const add = () =>
    onName({ title: "Add an organization", name: "", save: (name) => createOrganization({ name }) });
  const rename = (old: string) =>
    onName({ title: `Rename ${old}`, name: old, save: (name) => renameOrganization(old, { name }) });
  return (
    <Section
      title="Organizations"
      about="Each has its own people, shared projects and settings."
      actions={
        <Button icon={Plus} onClick={add}>
          Add
        </Button>
      }
    >
      <Loaded query={organizations} label="the organizations">
        {(all) => (
          <Rows label="Organizations">
            {all.map(({ id, name, people }) => (
              <Item key={id} emblem={<Building2 />} name={name} detail={counted(people, "person", "people")}>
                <IconButton label={`Rename ${name}`} icon={Pencil} onClick={() => rename(name)} />
              </Item>
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
