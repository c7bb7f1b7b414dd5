import { useState } from "react";
import type { ChangedFile } from "@/api/generated";
import { Button } from "@/ui/Button";
import { Loaded } from "@/ui/States";
import { LineCounts } from "@/ui/Work";
import styles from "./FileCard.module.css";
import { FileName } from "./FileName";
import { OtherFile } from "./OtherFile";
import { PlainLines } from "./PlainLines";
import { type Trees, useFileDiff } from "./useFileDiff";

type Shown = { trees: Trees; file: ChangedFile; isSplit: boolean };
type Props = Shown & { folder: string; isOpen: boolean; onToggle: () => void };

/** A file of a diff that is only read: it takes no comments, and is not marked as viewed. */
export function PlainFile({ folder, isOpen, onToggle, ...shown }: Props) {
  const { trees, file } = shown;
  const path = folder + file.path;
  const hasLines = (file.kind === "text" || file.kind === "symlink") && Boolean(file.added || file.removed);
  return (
    <section aria-label={path}>
      <header className={styles.header}>
        <FileName file={file} path={path} isOpen={isOpen} onToggle={onToggle} />
        {hasLines && <LineCounts added={file.added} removed={file.removed} />}
      </header>
      {isOpen && (
        <div className={styles.content}>
          {file.old_path && (
            <p className={styles.remark}>
              <span>
                Renamed from <code>{folder + file.old_path}</code>
              </span>
            </p>
          )}
          {hasLines ? <Text {...shown} /> : <OtherFile trees={trees} file={file} />}
        </div>
      )}
    </section>
  );
}

function Text({ trees, file, isSplit }: Shown) {
  const [isAskedFor, setAskedFor] = useState(false);
  const query = useFileDiff(trees, file, isAskedFor);
  const hasBothSides = file.status !== "added" && file.status !== "deleted";
  return (
    <Loaded query={query} label="the diff">
      {(diff) =>
        diff ? (
          <PlainLines path={file.path} diff={diff} isSplit={isSplit && hasBothSides} />
        ) : (
          <p className={styles.remark}>
            This diff is large.
            <Button small busy={query.isFetching} onClick={() => setAskedFor(true)}>
              Show the diff
            </Button>
          </p>
        )
      }
    </Loaded>
  );
}
