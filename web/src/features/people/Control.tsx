import { UserRound, UsersRound } from "lucide-react";
import { useState } from "react";
import {
  type Person,
  type Session,
  shareControl,
  useListPeople,
  useListProjects,
  withdrawControl,
} from "@/api/generated";
import { useStanding } from "@/api/me";
import { Item } from "@/features/settings/Item";
import { useActions } from "@/lib/actions";
import { useAct } from "@/lib/useAct";
import { Callout } from "@/ui/Callout";
import { Dialog } from "@/ui/Dialog";
import { Switch } from "@/ui/Field";
import { Rows } from "@/ui/Page";
import { Loaded } from "@/ui/States";
import { useRights } from "./rights";

type Props = { session: Session; className?: string };

/** Whose a session is, and the way to share control of it. The only user sees nothing of it. */
export function Control({ session, className }: Props) {
  const { hasCompany } = useStanding();
  const { owns, steers } = useRights();
  const [isOpen, setOpen] = useState(false);
  const { owner, steerers } = session;
  const open = () => setOpen(true);
  useActions("Session", [hasCompany && owns && { label: "Share control…", icon: UsersRound, run: open }]);
  if (owns && !hasCompany) return null;
  const others = steerers.length ? `, with ${steerers.map(({ name }) => name).join(", ")}` : "";
  return (
    <>
      <button type="button" className={className} title="Who controls it" disabled={!steers} onClick={open}>
        {others ? <UsersRound /> : <UserRound />}
        <span className="truncate">{(owns ? "Yours" : owner.name) + others}</span>
      </button>
      {isOpen && steers && <ControlDialog session={session} onClose={() => setOpen(false)} />}
    </>
  );
}

function ControlDialog({ session, onClose }: { session: Session; onClose: () => void }) {
  const { me } = useStanding();
  const { owns } = useRights();
  const people = useListPeople();
  const isPrivate = useListProjects().data?.some(({ name, shared }) => name === session.project && !shared);
  return (
    <Dialog open size="small" title="Share control" onClose={onClose}>
      <p className="muted">
        Whoever has control writes to the agent and types in its terminal, so they can do all that{" "}
        {owns ? "your" : `${session.owner.name}'s`} login allows.
      </p>
      {isPrivate ? (
        <Callout
          tone="neutral"
          text={`${session.project} is private.`}
          detail="Share it first, in Settings, Projects."
        />
      ) : (
        <Loaded query={people} label="the people">
          {(all) => (
            <Rows label="People">
              {all
                .filter(({ removed, organization }) => !removed && organization === me?.organization)
                .filter(({ id }) => (owns ? id !== me?.id : id === me?.id))
                .map((person) => (
                  <Steerer key={person.id} session={session} person={person} />
                ))}
            </Rows>
          )}
        </Loaded>
      )}
    </Dialog>
  );
}

function Steerer({ session, person }: { session: Session; person: Person }) {
  const turn = useAct((on: boolean) => (on ? shareControl : withdrawControl)(session.id, person.id));
  return (
    <Item name={person.name}>
      <Switch
        hideLabel
        label={`${person.name} has control`}
        checked={session.steerers.some(({ id }) => id === person.id)}
        onChange={turn.run}
      />
    </Item>
  );
}
