import { Link } from "@tanstack/react-router";
import { BellRing, LogOut, Monitor, QrCode, Smartphone, SquareTerminal } from "lucide-react";
import { useState } from "react";
import { type Device, revokeDevice, useListDevices } from "@/api/generated";
import { useStanding } from "@/api/me";
import { SettingRows } from "@/features/settings/SettingRow";
import { useActions } from "@/lib/actions";
import { toSettings } from "@/lib/address";
import { useAct } from "@/lib/useAct";
import { Badge } from "@/ui/Badge";
import { Button, buttonClass } from "@/ui/Button";
import { confirm } from "@/ui/confirm";
import { Rows, Section } from "@/ui/Page";
import { Loaded } from "@/ui/States";
import { Ago } from "@/ui/Time";
import { PairDialog } from "./PairDialog";
import styles from "./Sections.module.css";
import { signOut } from "./signIn";

export function DevicesSection() {
  const devices = useListDevices({ query: { refetchOnMount: "always" } }); // no event tells of one being seen
  const { hasCompany, isOperator } = useStanding();
  const [isPairing, setPairing] = useState(false);
  const pair = { label: "Pair a phone", icon: QrCode, run: () => setPairing(true) };
  useActions("Devices", [pair]);
  return (
    <>
      <Section
        title="Devices"
        about="Each can do all that you can, until you revoke it."
        actions={
          <Button variant="primary" icon={pair.icon} onClick={pair.run}>
            {pair.label}
          </Button>
        }
      >
        <Loaded query={devices} label="the devices">
          {(all) => (
            <Rows label="Devices">
              {all.map((device) => (
                <DeviceRow key={device.id} device={device} />
              ))}
            </Rows>
          )}
        </Loaded>
      </Section>
      {isOperator && (
        <Section
          title="Reaching roost from a phone"
          about="roost listens only on its own machine until you give it a second address. Put Tailscale or a proxy with HTTPS in front of that."
        >
          <SettingRows keys={["server.listen", "server.public_url", "devices.idle_days"]} />
        </Section>
      )}
      {!hasCompany && (
        <Section
          title="Other people"
          about="A team can share this server, each with an account of their own."
          actions={
            <Link {...toSettings("people")} className={buttonClass()}>
              Invite someone
            </Link>
          }
        />
      )}
      {isPairing && <PairDialog onClose={() => setPairing(false)} />}
    </>
  );
}

function DeviceRow({ device }: { device: Device }) {
  const { id, name, kind, current } = device;
  const Icon = { desk: Monitor, paired: Smartphone, cli: SquareTerminal }[kind];
  const action = current ? "Sign out" : "Revoke";
  const revoke = useAct(() => (current ? signOut(device) : revokeDevice(id)));

  async function ask() {
    const title = current ? "Sign out here?" : `Revoke ${name}?`;
    const body =
      "Its open pages and its notifications end at once, and it needs a new code to come back. Agents work on.";
    if (await confirm({ title, body, action, danger: true })) revoke.run();
  }

  return (
    <li>
      <span className={styles.emblem}>
        <Icon />
      </span>
      <div className={styles.words}>
        <p className={styles.name}>
          <span className="truncate">{name}</span>
          {current && <Badge>This device</Badge>}
        </p>
        <p className={styles.details}>
          <span>
            {kind === "paired" ? "Paired" : "Signed in"} <Ago at={device.created_at} />
          </span>
          {!current && (
            <span>
              Seen <Ago at={device.seen_at} />
            </span>
          )}
          {device.push && (
            <Badge bare icon={BellRing}>
              Push is on
            </Badge>
          )}
        </p>
      </div>
      <Button
        small
        icon={current ? LogOut : undefined}
        aria-label={current ? action : `${action} ${name}`}
        busy={revoke.busy}
        onClick={ask}
      >
        {action}
      </Button>
    </li>
  );
}
