import { ExternalLink, Play, RotateCw, ScrollText, Square, Trash2 } from "lucide-react";
import {
  removeService,
  type Service,
  type StartServicesRequest,
  startServices,
  stopServices,
} from "@/api/generated";
import { IfOwning } from "@/features/people/rights";
import { showPreview } from "@/features/previews/open";
import { useParam } from "@/lib/address";
import { worded } from "@/lib/format";
import { useAct } from "@/lib/useAct";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { confirm } from "@/ui/confirm";
import { Printed, ServiceLog } from "./ServiceLog";
import styles from "./Services.module.css";
import { isUp, LOOKS } from "./states";

export function ServiceRow({ service }: { service: Service }) {
  const { name, worktree, worktree_id, state, port, run, after, failure, process } = service;
  const names = [name];
  const start = useAct((how: StartServicesRequest = {}) => startServices(worktree_id, { names, ...how }));
  const restart = useAct(() => startServices(worktree_id, { names, restart: true }));
  const stop = useAct(() => stopServices(worktree_id, { names }));
  const remove = useAct(async () => {
    const question = { title: `Remove ${name}?`, body: "If it is running, it is stopped first." };
    if (await confirm({ ...question, action: "Remove", danger: true }))
      await removeService(worktree_id, name);
  });
  const preview = useAct(() => showPreview(worktree_id, name));
  const hasPreview = state === "ready" && (service.protocol === "http" || service.protocol === "https");
  // One at a time: each log holds one of the few connections that a browser gives a site.
  const [openLog, setOpenLog] = useParam("log");
  const logName = `${worktree}/${name}`;
  const showsLog = openLog === logName;
  return (
    <li aria-label={name} className={styles.service}>
      <div className={styles.what}>
        <p className={styles.title}>
          <strong className="truncate">{name}</strong>
          <Badge bare {...LOOKS[state]}>
            {worded(state)}
          </Badge>
          <span className="muted">
            {[port && `port ${port}`, after.length > 0 && `after ${after.join(", ")}`]
              .filter(Boolean)
              .join(" · ")}
          </span>
        </p>
        <code className="muted truncate" title={run}>
          {run}
        </code>
      </div>
      <div className={styles.actions}>
        <IfOwning>
          {hasPreview && (
            <Button small icon={ExternalLink} busy={preview.busy} onClick={() => preview.run()}>
              Open preview
            </Button>
          )}
          {(isUp(service) || restart.busy) && (
            <Button small icon={RotateCw} busy={restart.busy} onClick={() => restart.run()}>
              Restart
            </Button>
          )}
          {isUp(service) || restart.busy ? (
            <Button key="switch" small icon={Square} busy={stop.busy} onClick={() => stop.run()}>
              Stop
            </Button>
          ) : (
            <Button key="switch" small icon={Play} busy={start.busy} onClick={() => start.run()}>
              Start
            </Button>
          )}
        </IfOwning>
        <Button
          small
          icon={ScrollText}
          disabled={!process}
          aria-expanded={showsLog}
          onClick={() => setOpenLog(showsLog ? undefined : logName)}
        >
          Log
        </Button>
        {service.added && (
          <IfOwning>
            <Button small icon={Trash2} busy={remove.busy} onClick={() => remove.run()}>
              Remove
            </Button>
          </IfOwning>
        )}
      </div>
      {failure && (
        <div className={styles.below}>
          <Callout
            tone={state === "failed" ? "bad" : "neutral"}
            text={failure.message}
            detail={state === "failed" ? failure.hint : "It was started again."}
          >
            {failure.port_taken && (
              <IfOwning>
                <Button small onClick={() => start.run({ new_port: true })}>
                  Start on another port
                </Button>
              </IfOwning>
            )}
          </Callout>
          {!showsLog && failure.last_lines.length > 0 && (
            <Printed label={`Last lines of ${name}`} text={failure.last_lines.join("\n")} />
          )}
        </div>
      )}
      {showsLog && process && (
        <div className={styles.below}>
          <ServiceLog service={service} />
        </div>
      )}
    </li>
  );
}
