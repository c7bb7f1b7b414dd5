import type { Teammate } from "@/api/generated";

export type Role = Teammate["role"];

export const A_ROLE: Record<Role, string> = {
  member: "a member",
  owner: "an owner",
  operator: "an operator",
};
