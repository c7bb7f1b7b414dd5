import { useNavigate } from "@tanstack/react-router";
import { SearchX } from "lucide-react";
import { useRef } from "react";
import { type Setting, useListOrganizations, useListProjects, useListSettings } from "@/api/generated";
import { useStanding } from "@/api/me";
import { useActions } from "@/lib/actions";
import { type Params, useParam } from "@/lib/address";
import { worded } from "@/lib/format";
import { Checkbox, SearchInput, Select } from "@/ui/Field";
import { Rows, Section } from "@/ui/Page";
import { EmptyState, Loaded } from "@/ui/States";
import styles from "./Form.module.css";
import { SettingRow } from "./SettingRow";

/** By the first part of a key. Any other is a group of its own. */
const GROUPS: Record<string, string> = {
  handoff: "Sessions",
  attach: "Sessions",
  record: "Sessions",
  undo: "Checkpoints",
  harness: "Harnesses",
  acp: "Harnesses",
  notify: "Notifications",
  timeouts: "Time-outs",
};

/** Before its name in the list of levels. No project's name has a slash. */
const OF_AN_ORGANIZATION = "/";

function grouped(settings: Setting[]): [string, Setting[]][] {
  const groups = new Map<string, Setting[]>();
  for (const setting of settings) {
    const [prefix = ""] = setting.key.split(".");
    const title = GROUPS[prefix] ?? worded(prefix);
    groups.set(title, [...(groups.get(title) ?? []), setting]);
  }
  const isRarelyNeeded = (title: string) => Number(title === GROUPS.timeouts);
  return [...groups].sort(([one], [other]) => isRarelyNeeded(one) - isRarelyNeeded(other));
}

export function DefaultsSection() {
  const { me, hasCompany, isOperator } = useStanding();
  const [project] = useParam("project");
  const [named] = useParam("organization");
  const organization = project ? undefined : (named ?? (isOperator ? undefined : me?.organization));
  const { data: organizations } = useListOrganizations({ query: { enabled: hasCompany } });
  const navigate = useNavigate();
  const choose = (level: string) => {
    const chosen = level.startsWith(OF_AN_ORGANIZATION)
      ? { project: undefined, organization: level.slice(OF_AN_ORGANIZATION.length) }
      : { project: level || undefined, organization: undefined };
    void navigate({ to: ".", search: (params: Params) => ({ ...params, ...chosen }), replace: true });
  };
  const [text, find] = useParam("find");
  const [onlySet, setOnlySet] = useParam("set");
  const { data: projects } = useListProjects();
  const settings = useListSettings({ project, organization });
  const search = useRef<HTMLInputElement>(null);
  useActions("Defaults", [
    { label: "Find a setting", keys: "/", keyOnly: true, run: () => search.current?.focus() },
  ]);

  const words = (text ?? "").toLowerCase().split(/\s+/);
  const fits = ({ key, about, source, per_project }: Setting) =>
    (per_project || !(project || organization)) &&
    (source !== "default" || !onlySet) &&
    words.every((word) => `${key} ${about}`.toLowerCase().includes(word));

  return (
    <>
      <Section
        title="Defaults"
        about={
          project
            ? `Those that can differ for ${project}. Its own value wins over the one for all projects.`
            : organization
              ? `For the projects of ${organization}. A project's own value wins over these, and these over the server's.`
              : "Each is saved as you leave its field. A project's own value wins over these."
        }
      >
        <div className={styles.filters}>
          <SearchInput
            ref={search}
            label="Find a setting"
            defaultValue={text}
            onChange={({ target }) => find(target.value)}
          />
          <Select
            aria-label="Settings for"
            value={organization ? OF_AN_ORGANIZATION + organization : (project ?? "")}
            onChange={({ target }) => choose(target.value)}
          >
            {isOperator && <option value="">{hasCompany ? "The whole server" : "All projects"}</option>}
            {organizations?.map(({ id, name }) => (
              <option key={id} value={OF_AN_ORGANIZATION + name}>
                The organization {name}
              </option>
            ))}
            {projects?.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
          <Checkbox
            label="Only what is set"
            checked={Boolean(onlySet)}
            onChange={(on) => setOnlySet(on ? "only" : "")}
          />
        </div>
      </Section>
      <Loaded query={settings} label="the settings">
        {(all) =>
          all.some(fits) ? (
            grouped(all.filter(fits)).map(([title, group]) => (
              <Section key={title} title={title}>
                <Rows>
                  {group.map((setting) => (
                    <SettingRow
                      key={`${setting.key} ${project} ${organization}`}
                      setting={setting}
                      project={project}
                      organization={organization}
                    />
                  ))}
                </Rows>
              </Section>
            ))
          ) : (
            <EmptyState icon={SearchX} title="No setting matches">
              Try fewer words{project && ", or all projects"}.
            </EmptyState>
          )
        }
      </Loaded>
    </>
  );
}
