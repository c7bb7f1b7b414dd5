import { type Me, useGetMe, useListProjects } from "./generated";

export const LOCAL_USER_ID = "local";

export type Standing = {
  me?: Me;
  /** Until it is known, the app looks as it does for the only user. */
  hasCompany: boolean;
  isOwner: boolean;
  isOperator: boolean;
  /** The server runs as this user, so its files, programs and desktop are theirs. */
  ownsTheMachine: boolean;
};

/** What to offer this user. It is the server that decides what they may do. */
export function useStanding(): Standing {
  const { data: me } = useGetMe();
  const role = me?.role ?? "operator";
  return {
    me,
    hasCompany: Boolean(me?.has_company),
    isOwner: role !== "member",
    isOperator: role === "operator",
    ownsTheMachine: !me || me.id === LOCAL_USER_ID,
  };
}

/** Whether the user decides what runs in a project: its trust, variables, settings and autopilot. */
export function useManages(project: string): boolean {
  const { me, isOwner } = useStanding();
  const { data: projects } = useListProjects({ query: { enabled: !isOwner } });
  return isOwner || Boolean(projects?.some(({ name, owner }) => name === project && owner.id === me?.id));
}
