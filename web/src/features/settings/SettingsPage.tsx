import { Link, useNavigate } from "@tanstack/react-router";
import {
  Bell,
  Bot,
  Cable,
  ChevronLeft,
  ChevronRight,
  Compass,
  FolderGit2,
  KeyRound,
  Library,
  MessagesSquare,
  MonitorSmartphone,
  Palette,
  ScrollText,
  SlidersHorizontal,
  SquareTerminal,
  Stethoscope,
  UsersRound,
} from "lucide-react";
import { useGetAccount } from "@/api/generated";
import { type Standing, useStanding } from "@/api/me";
import { DevicesSection } from "@/features/access/DevicesSection";
import { NotificationsSection } from "@/features/access/NotificationsSection";
import { SlackSection } from "@/features/access/SlackSection";
import { AccountSection } from "@/features/account/AccountSection";
import { AuditSection } from "@/features/people/AuditSection";
import { PeopleSection } from "@/features/people/PeopleSection";
import { ProjectsSection } from "@/features/projects/ProjectsSection";
import { VaultsSection } from "@/features/scope/VaultsSection";
import { useActions } from "@/lib/actions";
import { toSettings } from "@/lib/address";
import { useIsPhone } from "@/lib/media";
import { IconButton } from "@/ui/Button";
import { Page, Scroller } from "@/ui/Page";
import { EmptyState } from "@/ui/States";
import { AgentsSection } from "./AgentsSection";
import { AppearanceSection } from "./AppearanceSection";
import { ConnectSection } from "./ConnectSection";
import { DefaultsSection } from "./DefaultsSection";
import { DoctorSection } from "./DoctorSection";
import { HarnessesSection } from "./HarnessesSection";
import styles from "./SettingsPage.module.css";

const SECTIONS = [
  { name: "projects", title: "Projects", icon: FolderGit2, Content: ProjectsSection },
  { name: "vaults", title: "Vaults", icon: Library, Content: VaultsSection },
  { name: "accounts", title: "Accounts", icon: KeyRound, Content: AccountSection },
  { name: "agents", title: "Agents", icon: Bot, Content: AgentsSection },
  { name: "harnesses", title: "Harnesses", icon: SquareTerminal, Content: HarnessesSection },
  { name: "connect", title: "Connect", icon: Cable, Content: ConnectSection },
  { name: "defaults", title: "Defaults", icon: SlidersHorizontal, Content: DefaultsSection },
  { name: "appearance", title: "Appearance", icon: Palette, Content: AppearanceSection },
  { name: "notifications", title: "Notifications", icon: Bell, Content: NotificationsSection },
  { name: "devices", title: "Devices", icon: MonitorSmartphone, Content: DevicesSection },
  { name: "slack", title: "Slack", icon: MessagesSquare, Content: SlackSection },
  { name: "people", title: "People", icon: UsersRound, Content: PeopleSection },
  { name: "audit", title: "Audit log", icon: ScrollText, Content: AuditSection },
  { name: "doctor", title: "Doctor", icon: Stethoscope, Content: DoctorSection },
];

/** The sections that are not for everyone. */
const IS_LISTED: Record<string, (standing: Standing) => boolean> = {
  connect: ({ ownsTheMachine }) => ownsTheMachine,
  doctor: ({ isOperator }) => isOperator,
  people: ({ hasCompany }) => hasCompany,
  audit: ({ hasCompany, isOwner }) => hasCompany && isOwner,
};

/** A phone shows either the list of sections or one of them. */
export function SettingsPage({ section }: { section?: string }) {
  const isPhone = useIsPhone();
  const navigate = useNavigate();
  const hasAccounts = useGetAccount().data?.needed;
  const wanted = section ?? (isPhone ? undefined : "projects");
  const standing = useStanding();
  const isListed = (name: string) =>
    name === "accounts" ? hasAccounts : (IS_LISTED[name]?.(standing) ?? true);
  const sections = SECTIONS.filter(({ name }) => name === wanted || isListed(name));
  const place = sections.findIndex(({ name }) => name === wanted);
  const current = sections[place];
  const go = (name?: string) => navigate(toSettings(name));

  useActions("Settings", [
    ...sections.map(({ name, title, icon }) => ({ label: `Settings: ${title}`, icon, run: () => go(name) })),
    {
      label: "Next section",
      keys: "j",
      keyOnly: true,
      run: () => go((sections[place + 1] ?? current)?.name),
    },
    { label: "Previous section", keys: "k", keyOnly: true, run: () => go(sections[place - 1]?.name) },
  ]);

  const isInside = isPhone && wanted;
  return (
    <Page
      title="Settings"
      lead={isInside && <IconButton label="All settings" icon={ChevronLeft} onClick={() => go()} />}
    >
      <div className={styles.columns}>
        {!isInside && (
          <nav aria-label="Settings" className={styles.sections}>
            {sections.map(({ name, title, icon: Icon }) => (
              <Link key={name} {...toSettings(name)} data-current={name === wanted}>
                <Icon />
                <span>{title}</span>
                {isPhone && <ChevronRight />}
              </Link>
            ))}
          </nav>
        )}
        {wanted && (
          <Scroller key={wanted} label={current?.title ?? "Settings"} narrow>
            {current ? <current.Content /> : <EmptyState icon={Compass} title="There is no such section" />}
          </Scroller>
        )}
      </div>
    </Page>
  );
}
