import { BellOff, BellRing, Send } from "lucide-react";
import { type Device, sendTestPush, useListDevices } from "@/api/generated";
import { useStanding } from "@/api/me";
import { SettingRows } from "@/features/settings/SettingRow";
import { useProject } from "@/lib/address";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { Switch } from "@/ui/Field";
import { Rows, Section } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { ErrorNotice, Loaded } from "@/ui/States";
import { toast } from "@/ui/toast";
import { NotifyingKinds } from "./NotifyingKinds";
import { pushObstacle, turnPushOff, turnPushOn } from "./push";
import styles from "./Sections.module.css";

const PUSH = ["notify.push", "notify.push_seconds"];
const DESK = ["notify.desktop", "notify.delay_seconds", "notify.typing_seconds", "notify.command"];

export function NotificationsSection() {
  const devices = useListDevices();
  const { ownsTheMachine } = useStanding();
  const project = useProject();
  return (
    <>
      <Section title="Push" about="What stays unanswered at the desk reaches your devices, with no tab open.">
        <Loaded query={devices} label="this device">
          {(all) => all.map((device) => device.current && <PushHere key={device.id} device={device} />)}
        </Loaded>
        <SettingRows keys={PUSH} project={project} />
      </Section>
      {ownsTheMachine && (
        <Section title="At the desk" about="On the machine where roost runs. A click opens the session.">
          <SettingRows keys={DESK} project={project} />
        </Section>
      )}
      <NotifyingKinds project={project} />
    </>
  );
}

function PushHere({ device }: { device: Device }) {
  const turn = useAct((on: boolean) => (on ? turnPushOn() : turnPushOff()), { inline: true });
  const test = useAct(() => sendTestPush({ device: device.id }), {
    onDone: () => toast("The test is on its way"),
  });
  const obstacle = pushObstacle();
  const state = device.push
    ? "On. A tap on a notification opens its session."
    : "Off. Each device turns it on for itself.";
  return (
    <>
      <Rows>
        <li>
          <span className={styles.emblem}>{device.push ? <BellRing /> : <BellOff />}</span>
          <div className={styles.words}>
            <p className={styles.name}>Push to this device</p>
            <p className={styles.note}>
              <Sentence text={obstacle ?? state} />
            </p>
          </div>
          {device.push && (
            <Button small icon={Send} className={styles.test} busy={test.busy} onClick={() => test.run()}>
              Send a test
            </Button>
          )}
          <span className={styles.switch}>
            <Switch
              label="Push to this device"
              hideLabel
              checked={device.push}
              disabled={Boolean(obstacle) && !device.push}
              onChange={(on) => turn.busy || turn.run(on)}
            />
          </span>
        </li>
      </Rows>
      <ErrorNotice error={turn.error} />
    </>
  );
}
