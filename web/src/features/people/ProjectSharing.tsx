import { Lock, UsersRound } from "lucide-react";
import { type Project, shareProject, unshareProject } from "@/api/generated";
import { useManages, useStanding } from "@/api/me";
import { Item } from "@/features/settings/Item";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { confirm } from "@/ui/confirm";
import { Rows, Section } from "@/ui/Page";
import { ErrorNotice } from "@/ui/States";

export function ProjectSharing({ project: { name, owner, shared, kind } }: { project: Project }) {
  const { me, hasCompany } = useStanding();
  const manages = useManages(name);
  const turn = useAct(
    async () => {
      if (shared) return unshareProject(name);
      const body = `Everyone in ${me?.organization} can then read its sessions and tasks, and run their own with its variables and secrets.`;
      if (await confirm({ title: `Share ${name}?`, body, action: "Share" })) return shareProject(name);
    },
    { inline: true },
  );
  if (!hasCompany) return null;
  const canChange = shared || kind === "clone";
  const whose = owner.id === me?.id ? "It is yours." : `It belongs to ${owner.name}.`;
  return (
    <Section title="Who sees it">
      <Rows>
        <Item
          emblem={shared ? <UsersRound /> : <Lock />}
          name={shared ? "Shared with the organization" : "Private"}
          detail={canChange ? whose : "Only a project that was adopted by its URL can be shared."}
        >
          {manages && canChange && (
            <Button small busy={turn.busy} onClick={() => turn.run()}>
              {shared ? "Make it private" : "Share"}
            </Button>
          )}
        </Item>
      </Rows>
      <ErrorNotice error={turn.error} />
    </Section>
  );
}
