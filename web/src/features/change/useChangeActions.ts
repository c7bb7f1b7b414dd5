import { Columns2, Download, GitMerge, History, Play, Rows2, ScanEye } from "lucide-react";
import { getGetListedPatchUrl, runChecks, type Worktree } from "@/api/generated";
import { download } from "@/api/request";
import { askToLand } from "@/features/landing/LandButton";
import { useRights } from "@/features/people/rights";
import { type Action, useActions } from "@/lib/actions";
import { act } from "@/lib/useAct";
import type { MenuEntry } from "@/ui/Menu";
import { toastError } from "@/ui/toast";
import { type Drafts, spotOnFile } from "./comments/drafts";
import type { Layout } from "./useLayout";
import type { Reading } from "./useReading";
import type { Viewed } from "./useViewed";

type Parts = {
  worktree: Worktree;
  layout: Layout;
  reading: Reading;
  viewed: Viewed;
  drafts: Drafts;
  askReviewer: () => void;
  restore: (checkpoint: string) => void;
};

/** Offers the tab's actions as keys and in the palette, and returns those of its menu. */
export function useChangeActions(parts: Parts): MenuEntry[] {
  const { worktree, layout, reading, viewed, drafts, askReviewer, restore } = parts;
  const { change, file, index, goTo } = reading;

  function markViewed() {
    if (!file) return;
    const wasViewed = viewed.isViewed(file);
    viewed.setViewed(file, !wasViewed);
    if (!wasViewed) goTo(change.files.slice(index + 1).find((next) => !viewed.isViewed(next)) ?? file);
  }

  function comment() {
    const find = (selector: string) => reading.scroller.current?.querySelector<HTMLElement>(selector);
    const line = find("[data-line] > button:focus") ?? find("[data-line]:hover > button");
    if (line) return line.click();
    if (!file) return;
    goTo(file);
    drafts.open(spotOnFile(change, file));
  }

  function check() {
    layout.open("checks");
    return act(() => runChecks(worktree.id, {}));
  }

  const { owns } = useRights();
  const patch = getGetListedPatchUrl(worktree.id, change.old, change.new);
  const menu: (Action | false)[] = [
    layout.canSplit && {
      label: layout.isSplit ? "Show a unified diff" : "Show a split diff",
      icon: layout.isSplit ? Rows2 : Columns2,
      keys: "s",
      run: () => layout.setStyle(layout.isSplit ? "unified" : "split"),
    },
    owns && { label: "Run the checks", icon: Play, run: check },
    owns && { label: "Ask an agent to review…", icon: ScanEye, disabled: !file, run: askReviewer },
    owns && { label: "Restore a checkpoint…", icon: History, run: () => restore("") },
    {
      label: "Download the patch",
      icon: Download,
      disabled: !file,
      run: () => download(patch, `${worktree.name}.patch`).catch(toastError),
    },
  ];
  useActions("Change", [
    { label: "Next file", keys: "]", keyOnly: true, run: () => goTo(change.files[index + 1]) },
    { label: "Previous file", keys: "[", keyOnly: true, run: () => goTo(change.files[index - 1]) },
    { label: "Mark the file viewed, and go on", keys: "v", run: markViewed },
    { label: "Comment on the line or the file", keys: "c", run: comment },
    { label: "Show or hide the files", keys: "t", run: () => layout.toggle("files") },
    { label: "Show or hide the record", keys: "r", run: () => layout.toggle("record") },
    owns && { label: "Land…", icon: GitMerge, run: () => askToLand(worktree.id, { alone: true }) },
    ...menu,
  ]);
  return menu;
}
