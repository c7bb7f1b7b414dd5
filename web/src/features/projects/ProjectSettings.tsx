import { ChevronLeft } from "lucide-react";
import { type Project, useListSettings } from "@/api/generated";
import { useManages } from "@/api/me";
import { ProjectSharing } from "@/features/people/ProjectSharing";
import { SettingRows } from "@/features/settings/SettingRow";
import { ProjectVariables } from "@/features/variables/ProjectVariables";
import { Button } from "@/ui/Button";
import { Facts, Section } from "@/ui/Page";
import { McpTokens } from "./McpTokens";
import { ProjectFile } from "./ProjectFile";

const KINDS = {
  checkout: "Your checkout, used where it is",
  clone: "A clone in roost's home",
  folder: "A plain folder, without the git features",
};

export function ProjectSettings({ project, onBack }: { project: Project; onBack: () => void }) {
  const { name, kind, path, origin, ssh_key } = project;
  const { data: settings = [] } = useListSettings({ project: name });
  const manages = useManages(name);
  const code = (text: string | null) => text && <code>{text}</code>;
  return (
    <>
      <Section
        title={name}
        about={KINDS[kind]}
        actions={
          <Button icon={ChevronLeft} onClick={onBack}>
            All projects
          </Button>
        }
      >
        <Facts facts={{ Path: code(path), Origin: code(origin), "SSH key": code(ssh_key) }} />
      </Section>
      <ProjectSharing project={project} />
      {manages && <ProjectFile project={project} />}
      <ProjectVariables project={name} />
      <McpTokens project={name} />
      <Section title="Its settings" about="A value that you set here wins over the one for all projects.">
        <SettingRows
          project={name}
          keys={settings.filter((each) => each.per_project).map(({ key }) => key)}
        />
      </Section>
    </>
  );
}
