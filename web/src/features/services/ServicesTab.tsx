import { Play, Plus, Server, Square } from "lucide-react";
import { useState } from "react";
import {
  type SessionDetail,
  startServices,
  stopServices,
  useGetWorktree,
  useGetWorktreeServices,
  type WorktreeServices,
} from "@/api/generated";
import { IfOwning, useRights } from "@/features/people/rights";
import { useActions } from "@/lib/actions";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { Rows, Scroller, Section } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { EmptyState, Loaded, ProblemNotice } from "@/ui/States";
import { AddServiceDialog } from "./AddServiceDialog";
import { ServiceRow } from "./ServiceRow";
import { isUp } from "./states";

const HOW_TO_GET_ONE =
  "A Service is a dev server, or any process that keeps running, with a port of its own. " +
  "Declare one in `roost.toml` and trust that, or add one to this worktree alone.";

export function ServicesTab({ session }: { session: SessionDetail }) {
  const own = useGetWorktreeServices(session.worktree_id);
  const members = useGetWorktree(session.worktree_id).data?.repos.slice(1) ?? [];
  const [addingTo, setAddingTo] = useState<string>();
  return (
    <Scroller label="Services" narrow>
      <Loaded query={own} label="the Services">
        {(found) =>
          hasAny(found) ? (
            <ServiceList id={session.worktree_id} name={session.worktree} found={found} onAdd={setAddingTo} />
          ) : (
            <EmptyState
              icon={Server}
              title={`No Services in ${session.worktree}`}
              action={
                <IfOwning>
                  <Button icon={Plus} onClick={() => setAddingTo(session.worktree_id)}>
                    Add a Service
                  </Button>
                </IfOwning>
              }
            >
              <Sentence text={HOW_TO_GET_ONE} />
            </EmptyState>
          )
        }
      </Loaded>
      {members.map(({ id, worktree }) => (
        <OfAMember key={id} id={id} name={worktree} onAdd={setAddingTo} />
      ))}
      {addingTo && <AddServiceDialog worktreeId={addingTo} onClose={() => setAddingTo(undefined)} />}
    </Scroller>
  );
}

function hasAny({ services, problem }: WorktreeServices): boolean {
  return services.length > 0 || problem !== null;
}

type OfAWorktree = { id: string; name: string; onAdd: (worktreeId: string) => void };

function OfAMember({ id, name, onAdd }: OfAWorktree) {
  const found = useGetWorktreeServices(id).data;
  return found && hasAny(found) && <ServiceList id={id} name={name} found={found} onAdd={onAdd} />;
}

function ServiceList({
  id,
  name,
  onAdd,
  found: { services, problem },
}: OfAWorktree & { found: WorktreeServices }) {
  const [start, stop] = [useAct(() => startServices(id, {})), useAct(() => stopServices(id, {}))];
  const { owns } = useRights();
  const [canStart, canStop] = [owns && !services.every(isUp), owns && services.some(isUp)];
  useActions("Services", [
    canStart && { label: `Start the Services of ${name}`, icon: Play, run: () => start.run() },
    canStop && { label: `Stop the Services of ${name}`, icon: Square, run: () => stop.run() },
  ]);
  return (
    <Section
      title={name}
      actions={
        <IfOwning>
          {services.length > 1 && (
            <>
              <Button small icon={Play} disabled={!canStart} busy={start.busy} onClick={() => start.run()}>
                Start all
              </Button>
              <Button small icon={Square} disabled={!canStop} busy={stop.busy} onClick={() => stop.run()}>
                Stop all
              </Button>
            </>
          )}
          <Button small icon={Plus} onClick={() => onAdd(id)}>
            Add
          </Button>
        </IfOwning>
      }
    >
      <ProblemNotice problem={problem} />
      <Rows label={`Services of ${name}`}>
        {services.map((service) => (
          <ServiceRow key={service.name} service={service} />
        ))}
      </Rows>
      {canStop && <p className="muted">They keep running when the agent stops.</p>}
    </Section>
  );
}
