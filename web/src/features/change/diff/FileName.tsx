import { ChevronDown, ChevronRight } from "lucide-react";
import type { ChangedFile } from "@/api/generated";
import { Badge } from "@/ui/Badge";
import { StatusIcon } from "../StatusIcon";
import styles from "./FileCard.module.css";

const EXECUTABLE = "100755";

function peculiarityOf({ kind, old_mode, new_mode }: ChangedFile): string | undefined {
  if (kind === "symlink") return "Symbolic link";
  if (kind === "submodule") return "Submodule";
  if (!new_mode || old_mode === new_mode) return undefined;
  if (new_mode === EXECUTABLE) return old_mode ? "Now executable" : "Executable";
  if (old_mode === EXECUTABLE) return "No longer executable";
  return old_mode ? "Now a plain file" : undefined;
}

type Props = { file: ChangedFile; path: string; isOpen: boolean; onToggle: () => void };

/** The start of a file's header: its name, which folds it, and what is unusual about it. */
export function FileName({ file, path, isOpen, onToggle }: Props) {
  const cut = path.lastIndexOf("/") + 1;
  const peculiarity = peculiarityOf(file);
  return (
    <>
      <button type="button" className={styles.name} title={path} aria-expanded={isOpen} onClick={onToggle}>
        {isOpen ? <ChevronDown /> : <ChevronRight />}
        <StatusIcon status={file.status} />
        <span className={styles.path}>
          <span className="truncate">{path.slice(0, cut)}</span>
          <b className="truncate">{path.slice(cut)}</b>
        </span>
      </button>
      {peculiarity && <Badge>{peculiarity}</Badge>}
    </>
  );
}
