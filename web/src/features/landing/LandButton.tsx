import { GitMerge } from "lucide-react";
import { useGetWorktree } from "@/api/generated";
import { IfOwning } from "@/features/people/rights";
import { signal } from "@/lib/signal";
import { Button, type Variant } from "@/ui/Button";
import { LandAllDialog } from "./LandAllDialog";
import { LandDialog } from "./LandDialog";

type Asked = { worktreeId: string; alone: boolean };

const asked = signal<Asked | null>(null);

/** `alone` leaves out the other repositories inside it. */
export function askToLand(worktreeId: string, { alone = false } = {}): void {
  asked.set({ worktreeId, alone });
}

type Props = { worktreeId: string; alone?: boolean; small?: boolean; variant?: Variant };

/** "Land", for wherever a worktree is shown. */
export function LandButton({ worktreeId, alone, ...looks }: Props) {
  return (
    <IfOwning>
      <Button
        icon={GitMerge}
        aria-haspopup="dialog"
        onClick={() => askToLand(worktreeId, { alone })}
        {...looks}
      >
        Land
      </Button>
    </IfOwning>
  );
}

/** It belongs to the shell, since the row that had the button may go once its worktree has landed. */
export function AskedLanding() {
  const wanted = asked.use();
  return wanted && <Asking key={wanted.worktreeId} {...wanted} />;
}

function Asking({ worktreeId, alone }: Asked) {
  const { data: worktree, isPending } = useGetWorktree(worktreeId);
  const close = () => asked.set(null);
  if (isPending && !alone) return null;
  return worktree?.repos.length && !alone ? (
    <LandAllDialog parent={worktree} onPick={(id) => askToLand(id, { alone: true })} onClose={close} />
  ) : (
    <LandDialog worktreeId={worktreeId} onClose={close} />
  );
}
