import { workspace } from "vscode";
import type { Agent, Harness, HarnessModels, LaunchRequest, Project, Started } from "@/api/generated";
import type { Api } from "../api";
import { projectOf } from "../cli";
import { type Choice, complain, during, pick, tell, write } from "../messages";
import { Refusal } from "../refusal";
import { joined, nameOf } from "../text";
import type { Row } from "../tree";
import { offeringToConnect } from "./away";
import { openTerminal } from "./terminal";

const TITLE = "New Session";

type Site = Pick<LaunchRequest, "project" | "folder" | "worktree">;
type Launchable = { name: string; harness: string; agent?: Agent; isOnlyAnApp?: boolean };
type Tuning = Pick<LaunchRequest, "model" | "effort">;

async function chooseSite(api: Api, row?: Row): Promise<Site> {
  if (row?.project) return { project: row.project, worktree: row.card?.worktree };
  const projects = await api.get<Project[]>("/projects");
  // The server finds a folder's project, or adopts it, as for a command that is run there.
  const open = (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
  const choices: Choice<Site>[] = [
    ...open.map(({ name, uri }) => ({
      label: projects.find(({ path }) => path === uri.fsPath)?.name ?? name,
      description: "Open in this window",
      value: { folder: uri.fsPath },
    })),
    ...projects
      .filter(({ path }) => !open.some(({ uri }) => uri.fsPath === path))
      .map(({ name, path }) => ({ label: name, description: path, value: { project: name } })),
  ];
  const [only, another] = choices;
  if (!only) throw new Refusal("There is no project yet.", 'Open a repository, or run "roost adopt" in one.');
  const site = another ? await pick(TITLE, "Project", choices) : only.value;
  if (!site.folder || !api.line.remote) return site;
  return { project: await during("Finding the project by its origin…", projectOf(site.folder)) };
}

/** The server lists the default Agent first. */
async function launchables(api: Api): Promise<Choice<Launchable>[]> {
  const [agents, harnesses] = await Promise.all([
    api.get<Agent[]>("/agents"),
    api.get<Harness[]>("/harnesses"),
  ]);
  const isMissing = (harness: string) =>
    harnesses.some(({ name, installed }) => name === harness && !installed);
  const choices = [
    ...agents
      .filter(({ enabled, harness }) => enabled && !isMissing(harness))
      .map((agent) => ({
        label: agent.name,
        description: joined(agent.default && "Default", agent.harness, agent.model, agent.effort),
        value: { name: agent.name, harness: agent.harness, agent },
      })),
    ...harnesses
      .filter(({ installed }) => installed)
      .map(({ name, title }) => ({ label: title, value: { name, harness: name } })),
    ...harnesses
      .filter(({ installed, app }) => !installed && app?.found)
      .map(({ name, title }) => ({
        label: title,
        description: "In its desktop app",
        value: { name, harness: name, isOnlyAnApp: true },
      })),
  ];
  if (choices.length) return choices;
  throw new Refusal("No coding agent is installed.", '"roost doctor" says how to get each.');
}

/** What is left at its default is not sent, so the server's and the Agent's own apply. */
async function chooseTuning(api: Api, { harness, agent }: Launchable): Promise<Tuning> {
  const asked = api.post<HarnessModels[]>("/models", { harness }).then(([offer]) => {
    if (offer?.problem) complain(new Refusal(offer.problem.message, offer.problem.hint));
    const models = offer?.models ?? [];
    const own = agent?.model;
    const usual = models.find((each) => (own ? each.id === own || each.aliases.includes(own) : each.default));
    return [
      { label: "Default", description: usual?.name ?? own ?? "", value: { id: undefined, model: usual } },
      ...models.map((model) => ({
        label: model.name,
        description: model.id,
        value: { id: model.id, model },
      })),
    ];
  });
  const { id, model } = await pick<Awaited<typeof asked>[number]["value"]>(TITLE, "Model", asked);
  if (!model?.efforts.length) return { model: id };
  const effort = await pick<Tuning["effort"]>(TITLE, "Effort", [
    { label: "Default", description: agent?.effort ?? model.default_effort ?? "", value: undefined },
    ...model.efforts.map((each) => ({ label: each, value: each as Tuning["effort"] })),
  ]);
  return { model: id, effort };
}

export async function newSession(api: Api, row?: Row): Promise<void> {
  const site = await chooseSite(api, row);
  const chosen = await pick(TITLE, "Agent", await launchables(api));
  const tuning = chosen.isOnlyAnApp ? {} : await chooseTuning(api, chosen); // an app keeps its own
  const where = site.worktree ? `the worktree ${site.worktree}` : "a new worktree";
  const asking = `What should ${chosen.name} do in ${where}? You can also tell it later.`;
  const { session, process, opened, notices } = await write(TITLE, asking, (text) => {
    const prompt = text.trim() ? text : undefined;
    // In the foreground, it would stop when its terminal is closed.
    const request: LaunchRequest = { ...site, ...tuning, harness: chosen.name, prompt, foreground: false };
    return offeringToConnect((connect) =>
      during(`Starting ${chosen.name} in ${where}…`, api.post<Started>("/sessions", { ...request, connect })),
    );
  });
  notices.forEach(tell);
  if (opened !== "roost") return;
  if (process) openTerminal(session, "attach");
  else tell(`${nameOf(session)} is queued. You can attach once it has started.`);
}
