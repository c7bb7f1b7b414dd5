import { getSession, resumeSession } from "@/api/generated";
import { Refusal } from "@/api/request";
import { tellNotices } from "@/lib/useAct";
import { confirm } from "@/ui/confirm";

const OPEN_ELSEWHERE = ["Resume it here too?", "It is safer to quit it there first."] as const;
const OUT_OF_REACH = [
  "Give up on its workspace?",
  "A new one starts from the latest checkpoint. What the old one has done since is kept aside, if it ever answers.",
] as const;

/** If its conversation is still open outside roost, or its workspace is out of reach, the user decides. */
export async function resumeWithCare(id: string): Promise<void> {
  try {
    tellNotices((await resumeSession(id, { foreground: false })).notices);
  } catch (refusal) {
    if (!(refusal instanceof Refusal && refusal.override === "force")) throw refusal;
    const [title, advice] = (await getSession(id)).outside ? OPEN_ELSEWHERE : OUT_OF_REACH;
    const body = `${refusal.message} ${advice}`;
    if (await confirm({ title, body, action: "Resume anyway", danger: true }))
      tellNotices((await resumeSession(id, { foreground: false, force: true })).notices);
  }
}
