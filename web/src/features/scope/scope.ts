import { BookMarked, Folder, Gem, GitBranch, type LucideIcon } from "lucide-react";
import type { Scope, Vault } from "@/api/generated";

const NO_SCOPE: Scope = { vaults: [], editable: [], projects: [], repos: [] };

export const VAULT_KINDS: Record<Vault["kind"], { word: string; icon: LucideIcon }> = {
  folder: { word: "Folder", icon: Folder },
  obsidian: { word: "Obsidian", icon: Gem },
  git: { word: "Git", icon: GitBranch },
  roost: { word: "roost's own", icon: BookMarked },
};

/** A draft may have been begun for another project, and name this one as context. */
export function scopeIn(project: string, scope: Scope = NO_SCOPE): Scope {
  return { ...scope, projects: scope.projects.filter((name) => name !== project) };
}

/** The names that it has, or nothing. */
export function scopeWords({ vaults, projects, repos }: Scope): string {
  return [...vaults, ...projects, ...repos].join(", ");
}

export function toggled(names: string[], name: string, isOn: boolean): string[] {
  const others = names.filter((each) => each !== name);
  return isOn ? [...others, name] : others;
}
