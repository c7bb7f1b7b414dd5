import { Copy, Download, MessageSquare, MessageSquarePlus } from "lucide-react";
import type { ChangedFile } from "@/api/generated";
import { Badge } from "@/ui/Badge";
import { IconButton } from "@/ui/Button";
import { copy } from "@/ui/copy";
import { Checkbox } from "@/ui/Field";
import { Menu } from "@/ui/Menu";
import { LineCounts } from "@/ui/Work";
import styles from "./FileCard.module.css";
import { FileName } from "./FileName";
import { downloadSide } from "./OtherFile";
import type { Trees } from "./useFileDiff";

type Props = {
  trees: Trees;
  file: ChangedFile;
  isOpen: boolean;
  isViewed: boolean;
  comments: number;
  onToggle: () => void;
  onViewed: (viewed: boolean) => void;
  onComment: () => void;
};

export function FileHeader({
  trees,
  file,
  isOpen,
  isViewed,
  comments,
  onToggle,
  onViewed,
  onComment,
}: Props) {
  const { path, status } = file;
  return (
    <header className={styles.header}>
      <FileName file={file} path={path} isOpen={isOpen} onToggle={onToggle} />
      {!isOpen && comments > 0 && (
        <Badge bare icon={MessageSquare} title="Comments">
          {comments}
        </Badge>
      )}
      {file.kind === "text" && file.old_id !== file.new_id && (
        <LineCounts added={file.added} removed={file.removed} />
      )}
      <span className={styles.viewed}>
        <Checkbox label="Viewed" checked={isViewed} onChange={onViewed} />
      </span>
      <IconButton
        className={styles.comment}
        label="Comment on the file"
        icon={MessageSquarePlus}
        onClick={onComment}
      />
      <Menu
        label="More about the file"
        entries={[
          { label: "Comment on the file", icon: MessageSquarePlus, run: onComment },
          { label: "Copy its path", icon: Copy, run: () => copy(path) },
          file.kind !== "submodule" && {
            label: "Download it",
            icon: Download,
            run: () => downloadSide({ trees, file }, status === "deleted" ? "old" : "new"),
          },
        ]}
      />
    </header>
  );
}
