import { Cloud, Folder, FolderGit2, Plus, Settings2, UsersRound } from "lucide-react";
import { useState } from "react";
import { type Project, useListProjects } from "@/api/generated";
import { Item } from "@/features/settings/Item";
import { useParam } from "@/lib/address";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Rows, Section } from "@/ui/Page";
import { EmptyState, Loaded } from "@/ui/States";
import { AdoptDialog } from "./AdoptDialog";
import { ProjectSettings } from "./ProjectSettings";
import { TrustBadge, useTrust } from "./trust";

const ICONS = { checkout: FolderGit2, clone: Cloud, folder: Folder };

export function ProjectsSection() {
  const projects = useListProjects();
  const [openName, setOpen] = useParam("open");
  const [isAdopting, setAdopting] = useState(false);
  const open = (name?: string) => setOpen(name, { push: true });
  const opened = projects.data?.find(({ name }) => name === openName);
  if (opened) return <ProjectSettings key={opened.id} project={opened} onBack={() => open()} />;
  return (
    <Section
      title="Projects"
      about="The repositories and folders that agents can work on."
      actions={
        <Button icon={Plus} onClick={() => setAdopting(true)}>
          Adopt
        </Button>
      }
    >
      <Loaded query={projects} label="the projects">
        {(all) =>
          all.length ? (
            <Rows label="Projects">
              {all.map((project) => (
                <ProjectItem key={project.id} project={project} onOpen={() => open(project.name)} />
              ))}
            </Rows>
          ) : (
            <EmptyState icon={FolderGit2} title="No projects">
              Adopt a checkout or a git URL. Launching an agent in a checkout adopts it too.
            </EmptyState>
          )
        }
      </Loaded>
      {isAdopting && (
        <AdoptDialog
          onClose={(adopted) => {
            setAdopting(false);
            if (adopted) open(adopted.name);
          }}
        />
      )}
    </Section>
  );
}

function ProjectItem({
  project: { name, kind, origin, path, shared },
  onOpen,
}: {
  project: Project;
  onOpen: () => void;
}) {
  const { data: trust } = useTrust(name);
  const Icon = ICONS[kind];
  return (
    <Item
      emblem={<Icon />}
      name={name}
      beside={
        <>
          {trust && <TrustBadge state={trust.state} />}
          {shared && <Badge icon={UsersRound}>Shared</Badge>}
        </>
      }
      detail={<code>{kind === "clone" ? origin : path}</code>}
    >
      <Button small icon={Settings2} aria-label={`Manage ${name}`} onClick={onOpen}>
        Manage
      </Button>
    </Item>
  );
}
