import { useQuery } from "@tanstack/react-query";
import { useLocation, useNavigate } from "@tanstack/react-router";
import { MessagesSquare } from "lucide-react";
import { FIXED } from "@/api/freshness";
import {
  previewSlackLink,
  redeemSlackLink,
  removeSlackLink,
  type SlackLink,
  useListSlackLinks,
} from "@/api/generated";
import { toSettings } from "@/lib/address";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { confirm } from "@/ui/confirm";
import { Facts, Rows, Section } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { Loaded } from "@/ui/States";
import { Ago } from "@/ui/Time";
import { toast } from "@/ui/toast";
import styles from "./Sections.module.css";

export function SlackSection() {
  const links = useListSlackLinks();
  const link = new URLSearchParams(useLocation().hash).get("link");
  return (
    <>
      {link && <Invitation key={link} link={link} />}
      <Section title="Slack" about="Each of these accounts can run agents as you, until you unlink it.">
        <Loaded query={links} label="the linked accounts">
          {(all) =>
            all.length ? (
              <Rows label="Linked accounts">
                {all.map((each) => (
                  <LinkRow key={each.id} link={each} />
                ))}
              </Rows>
            ) : (
              <p className="muted">
                Nobody is linked.{" "}
                {!link && <Sentence text="Run `roost slack setup`, then send the app a direct message." />}
              </p>
            )
          }
        </Loaded>
      </Section>
    </>
  );
}

/** Opening a link does nothing by itself: anyone in the workspace can get one, and pass it on. */
function Invitation({ link }: { link: string }) {
  const navigate = useNavigate();
  const leave = () => navigate({ ...toSettings("slack"), replace: true });
  const member = useQuery({
    queryKey: ["slack link", link],
    queryFn: () => previewSlackLink({ link }),
    gcTime: 0, // a link that is opened again has been used
    ...FIXED,
  });
  const redeem = useAct(async () => {
    const { name } = await redeemSlackLink({ link });
    toast(`Linked ${name}`, { detail: "Ask again in Slack." });
    await leave();
  });
  return (
    <Section
      title="Link this Slack account?"
      about="It could then run agents as you. Go on only if Slack showed the link to you: anyone can take your name."
    >
      <Loaded query={member} label="the link">
        {({ name, user, team_name }) => (
          <>
            <Facts facts={{ Name: name, "Member ID": user, Workspace: team_name }} />
            <div className={styles.choices}>
              <Button variant="primary" busy={redeem.busy} onClick={() => redeem.run()}>
                Link it
              </Button>
              <Button onClick={leave}>Cancel</Button>
            </div>
          </>
        )}
      </Loaded>
    </Section>
  );
}

function LinkRow({ link }: { link: SlackLink }) {
  const unlink = useAct(() => removeSlackLink(link.id));

  async function ask() {
    const body = "Its sessions go on, and its threads hear no more of them.";
    if (await confirm({ title: `Unlink ${link.name}?`, body, action: "Unlink", danger: true })) unlink.run();
  }

  return (
    <li>
      <span className={styles.emblem}>
        <MessagesSquare />
      </span>
      <div className={styles.words}>
        <p className={styles.name}>
          <span className="truncate">{link.name}</span>
        </p>
        <p className={styles.details}>
          <span>{link.team_name}</span>
          <span>{link.user}</span>
          <span>
            Linked <Ago at={link.created_at} />
          </span>
        </p>
      </div>
      <Button small aria-label={`Unlink ${link.name}`} busy={unlink.busy} onClick={ask}>
        Unlink
      </Button>
    </li>
  );
}
