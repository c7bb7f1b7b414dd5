import { addRepo, useGetWorktree, useListProjects } from "@/api/generated";
import { useStored } from "@/lib/stored";
import { tellNotices, useAct } from "@/lib/useAct";
import { Field, Input, Select } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import { Loaded } from "@/ui/States";
import { toast } from "@/ui/toast";

const EMPTY = { project: "", path: "", base: "" };

export function AddRepoDialog({ worktreeId, onClose }: { worktreeId: string; onClose: () => void }) {
  const [draft, setDraft] = useStored(`draft.repo.${worktreeId}`, EMPTY);
  const [projects, { data: worktree }] = [useListProjects(), useGetWorktree(worktreeId)];
  const present = [worktree?.project, ...(worktree?.repos.map((repo) => repo.project) ?? [])];
  const others =
    projects.data?.filter(({ name, kind }) => kind !== "folder" && !present.includes(name)) ?? [];
  const project = (others.find(({ name }) => name === draft.project) ?? others[0])?.name;
  const add = useAct(
    async (name: string) => {
      const [path, base] = [draft.path.trim() || null, draft.base.trim() || null];
      const added = await addRepo(worktreeId, { project: name, path, base });
      setDraft(EMPTY);
      onClose();
      toast(`Added ${added.name}`, { detail: added.told.length ? "Its agent is told." : undefined });
      tellNotices(added.notices);
    },
    { inline: true },
  );
  const bound = (name: "path" | "base") => ({
    value: draft[name],
    spellCheck: false,
    autoCapitalize: "off",
    onChange: ({ target }: { target: HTMLInputElement }) => setDraft({ ...draft, [name]: target.value }),
  });
  return (
    <FormDialog
      size="small"
      title="Add a repository"
      onClose={onClose}
      act={{ ...add, run: () => project && add.run(project) }}
      action="Add"
      disabled={!project}
    >
      <Loaded query={projects} label="the projects">
        {() =>
          project ? (
            <>
              <Field label="Project" hint="It gets a new branch, and is reviewed and landed with the rest.">
                <Select
                  value={project}
                  onChange={({ target }) => setDraft({ ...draft, project: target.value })}
                >
                  {others.map(({ name }) => (
                    <option key={name}>{name}</option>
                  ))}
                </Select>
              </Field>
              <Field label="Folder in the worktree">
                <Input placeholder={project} {...bound("path")} />
              </Field>
              <Field label="Base">
                <Input placeholder="The branch that you have out" {...bound("base")} />
              </Field>
            </>
          ) : (
            <p className="muted">There is no other project to add. Adopt one in Settings first.</p>
          )
        }
      </Loaded>
    </FormDialog>
  );
}
