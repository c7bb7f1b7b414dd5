import { Link } from "@tanstack/react-router";
import { Navigation } from "lucide-react";
import { type Autopilot, switchAutopilot, useGetAutopilot, useListProjects } from "@/api/generated";
import { useManages } from "@/api/me";
import { useProjectMeant } from "@/features/tasks/ProjectField";
import { useActions } from "@/lib/actions";
import { toSettings, useParam } from "@/lib/address";
import { tellNotices, useAct } from "@/lib/useAct";
import { buttonClass } from "@/ui/Button";
import { Select, Switch } from "@/ui/Field";
import { Page } from "@/ui/Page";
import { EmptyState, ErrorNotice, Loaded } from "@/ui/States";
import styles from "./Autopilot.module.css";
import { LimitSettings, Limits } from "./Limits";
import { Standings } from "./Standings";

export function AutopilotPage() {
  const projects = useListProjects();
  const project = useProjectMeant();
  const [, choose] = useParam("project");
  const names = projects.data?.map(({ name }) => name) ?? [];
  return (
    <Page
      title="Autopilot"
      layout="narrow"
      actions={
        names.length > 1 && (
          <Select aria-label="Project" value={project} onChange={({ target }) => choose(target.value)}>
            {names.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        )
      }
    >
      <Loaded query={projects} label="the projects">
        {() =>
          project ? (
            <OfAProject key={project} project={project} />
          ) : (
            <EmptyState
              icon={Navigation}
              title="Autopilot works on a project's tasks"
              action={
                <Link {...toSettings("projects")} className={buttonClass()}>
                  Add a project
                </Link>
              }
            />
          )
        }
      </Loaded>
    </Page>
  );
}

function OfAProject({ project }: { project: string }) {
  // Its limits are settings, and its seats are taken in every project.
  const query = useGetAutopilot(
    { project },
    { query: { meta: { follows: () => true, eventless: true, delay: 500 } } },
  );
  return (
    <Loaded query={query} label="autopilot">
      {(autopilot) => (
        <>
          <MainSwitch autopilot={autopilot} />
          <Limits autopilot={autopilot} />
          <Standings autopilot={autopilot} />
          <LimitSettings project={project} />
        </>
      )}
    </Loaded>
  );
}

function MainSwitch({ autopilot: { on, project } }: { autopilot: Autopilot }) {
  const manages = useManages(project);
  const turn = useAct(
    async (next: boolean) => tellNotices((await switchAutopilot({ on: next, project })).notices),
    {
      inline: true,
    },
  );
  useActions("Autopilot", [
    manages && {
      label: `Turn autopilot ${on ? "off" : "on"} for ${project}`,
      icon: Navigation,
      run: () => turn.run(!on),
    },
  ]);
  return (
    <>
      <div className={styles.main}>
        <div>
          <h2>
            Autopilot is {on ? "on" : "off"} for {project}
          </h2>
          <p className="muted">
            {on
              ? "It starts the marked tasks as they become ready. If you turn it off, agents at work go on."
              : "Turn it on, and it starts the marked tasks by priority and dependency. It marks none done."}
          </p>
        </div>
        <Switch
          hideLabel
          label={`Autopilot for ${project}`}
          checked={on}
          disabled={!manages}
          onChange={turn.run}
        />
      </div>
      <ErrorNotice error={turn.error} />
    </>
  );
}
