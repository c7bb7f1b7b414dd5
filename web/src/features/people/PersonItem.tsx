import { KeyRound, Pencil, UserRound, UserRoundX } from "lucide-react";
import { removePerson, setRole, type Teammate } from "@/api/generated";
import { LOCAL_USER_ID, useStanding } from "@/api/me";
import { Item } from "@/features/settings/Item";
import { worded } from "@/lib/format";
import { act } from "@/lib/useAct";
import { Badge } from "@/ui/Badge";
import { confirm } from "@/ui/confirm";
import { Menu, type MenuEntry } from "@/ui/Menu";
import { toast } from "@/ui/toast";
import { A_ROLE, type Role } from "./roles";

type Props = { person: Teammate; showsOrganization: boolean; onRename: () => void; onRecover: () => void };

const POWERS: Record<Role, string> = {
  member: "A member works in their own projects and the shared ones.",
  owner: "An owner also invites and removes people, and reads the organization's audit log.",
  operator: "An operator can have the server run any command, and so reach everyone's work and logins.",
};

export function PersonItem({ person, showsOrganization, onRename, onRecover }: Props) {
  const { id, name, role, organization, removed } = person;
  const { me, isOwner, isOperator } = useStanding();
  const isMe = id === me?.id;
  const isInMyCharge = id !== LOCAL_USER_ID && (role === "operator" ? isOperator : isOwner);
  const roles: Role[] = isOperator ? ["member", "owner", "operator"] : ["member", "owner"];

  async function make(next: Role) {
    const title = `Make ${isMe ? "yourself" : name} ${A_ROLE[next]}?`;
    if (await confirm({ title, body: POWERS[next], action: "Change the role" }))
      await act(() => setRole(id, { role: next }));
  }

  async function remove() {
    const body =
      "They are signed out everywhere at once, and their agents stop. Their work is kept, and their shared projects become yours.";
    if (!(await confirm({ title: `Remove ${name}?`, body, action: "Remove", danger: true }))) return;
    await act(async () => {
      const { projects, unstopped } = await removePerson(id);
      toast(`Removed ${name}`, {
        detail: projects.length ? `You now own ${projects.join(", ")}.` : undefined,
      });
      for (const { message } of unstopped) toast("Something of theirs still runs", { detail: message });
    });
  }

  const entries: MenuEntry[] = [
    isMe && { label: "Change your name", icon: Pencil, run: onRename },
    ...(isInMyCharge && !removed ? roles : [])
      .filter((each) => each !== role)
      .map((each) => ({ label: `Make ${A_ROLE[each]}`, icon: UserRound, run: () => make(each) })),
    isOperator && isInMyCharge && !isMe && { label: "Let back in", icon: KeyRound, run: onRecover },
    isInMyCharge && !isMe && !removed && { label: "Remove", icon: UserRoundX, danger: true, run: remove },
  ];
  const standing = removed ? "Removed" : worded(role);
  return (
    <Item
      emblem={removed ? <UserRoundX /> : <UserRound />}
      name={name}
      beside={isMe && <Badge>You</Badge>}
      detail={showsOrganization ? `${standing} · ${organization}` : standing}
    >
      {entries.some(Boolean) && <Menu label={`Manage ${name}`} entries={entries} />}
    </Item>
  );
}
