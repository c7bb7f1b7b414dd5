import { useId } from "react";
import { type Project, useGetSetting, useListBranches, useListWorktrees } from "@/api/generated";
import { worded } from "@/lib/format";
import { Field, Input, Select } from "@/ui/Field";
import type { Site } from "./draft";

type Props = { project: Project; site: Site; onChange: (site: Site) => void };

/** Commits move branches without an event, and the list of worktrees is costly: so once for each opening. */
const ONCE_AN_OPENING = { query: { gcTime: 0, meta: { fixed: true } } };

const PLACES = ["host", "sandbox"];

/** The worktree, its place, and what that choice needs: a base, a branch or a pull request's number. */
export function SiteFields({ project, site, onChange }: Props) {
  const listed = useListWorktrees({ project: project.name }, ONCE_AN_OPENING);
  const worktrees = listed.data?.filter(({ parent }) => !parent) ?? [];
  const { data: branches } = useListBranches(project.name, ONCE_AN_OPENING);
  const suggestions = useId();
  const joined = worktrees.find(({ name }) => site.kind === "existing" && name === site.target);
  const usualPlace = useGetSetting("worktrees.place", { project: project.name }).data?.value;
  const hasPods = Boolean(useGetSetting("kubernetes.image", { project: project.name }).data?.value);
  const isToBeMade = site.kind !== "existing" && site.kind !== "here";
  const place = String(
    (isToBeMade ? (site.place ?? usualPlace) : site.kind === "here" ? "host" : joined?.place) ?? "",
  );
  const typed = (field: "base" | "target") => ({
    value: site[field],
    autoCapitalize: "off",
    spellCheck: false,
    onChange: ({ target }: { target: HTMLInputElement }) => onChange({ ...site, [field]: target.value }),
  });

  function choose(option: string) {
    const [kind, target = ""] = option.split(/:(.*)/s);
    onChange({ ...site, kind: kind as Site["kind"], target });
  }

  if (project.kind === "folder") {
    return (
      <Field label="Worktree">
        <Input disabled value="The folder itself, which is no git repository" />
      </Field>
    );
  }
  return (
    <>
      <Field label="Worktree">
        <Select
          value={site.kind === "existing" ? `existing:${site.target}` : site.kind}
          onChange={({ target }) => choose(target.value)}
        >
          <option value="new">A new worktree</option>
          <option value="branch">On an existing branch</option>
          <option value="pr">On a pull request</option>
          {project.kind === "checkout" && <option value="here">Your own folder</option>}
          {site.kind === "existing" && !joined && (
            <option value={`existing:${site.target}`}>{site.target}</option>
          )}
          {worktrees.length > 0 && (
            <optgroup label="Existing worktrees">
              {worktrees.map(({ id, name }) => (
                <option key={id} value={`existing:${name}`}>
                  {name}
                </option>
              ))}
            </optgroup>
          )}
        </Select>
      </Field>
      {site.kind === "new" ? (
        <Field label="Base">
          <Input list={suggestions} placeholder={branches?.default ?? undefined} {...typed("base")} />
        </Field>
      ) : site.kind === "branch" ? (
        <Field label="Branch">
          <Input required list={suggestions} {...typed("target")} />
        </Field>
      ) : site.kind === "pr" ? (
        <Field label="Number">
          <Input required type="number" min={1} {...typed("target")} />
        </Field>
      ) : (
        <Field label="Base">
          <Input disabled value={joined?.base ?? ""} />
        </Field>
      )}
      <Field label="Where">
        <Select
          disabled={!isToBeMade}
          value={place}
          onChange={({ target }) => onChange({ ...site, place: target.value })}
        >
          {[...new Set([...PLACES, ...(hasPods ? ["kubernetes"] : []), place])].map((each) => (
            <option key={each} value={each}>
              {worded(each)}
            </option>
          ))}
        </Select>
      </Field>
      <datalist id={suggestions}>
        {branches?.names.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
