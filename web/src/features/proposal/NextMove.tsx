import { useNavigate } from "@tanstack/react-router";
import { Archive, BookOpenText, GitMerge, type LucideIcon, RotateCw, WandSparkles } from "lucide-react";
import type { Proposal, ProposalProgress } from "@/api/generated";
import { askToLand } from "@/features/landing/LandButton";
import { useRights } from "@/features/people/rights";
import { toSession } from "@/lib/address";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { Progress } from "@/ui/Work";
import { archive, generate, retry } from "./moves";
import { useProposal } from "./queries";

type Offer = { label: string; icon: LucideIcon; work: () => unknown; outcome?: string };

/** The usual next move, for outside the Proposal tab. What takes reading leads there. */
export function useNextMove(proposal: Proposal | undefined): Offer | undefined {
  const navigate = useNavigate();
  if (proposal?.stage === "archived" && !proposal.landed)
    return { label: "Land", icon: GitMerge, work: () => askToLand(proposal.worktree_id) };
  if (!proposal?.moves[0] || proposal.moves[0] === "note") return undefined;
  const { id } = proposal;
  switch (proposal.moves[0]) {
    case "plan":
      return {
        label: "Generate Plan",
        icon: WandSparkles,
        work: () => generate(proposal),
        outcome: "Asked for the plan",
      };
    case "retry":
      return { label: "Retry", icon: RotateCw, work: () => retry(proposal), outcome: "Retried" };
    case "archive":
      return { label: "Archive proposal", icon: Archive, work: () => archive(proposal) };
    default:
      return {
        label: "Review Plan",
        icon: BookOpenText,
        work: () => navigate(toSession(id, "proposal")),
      };
  }
}

export function NextMove({ id }: { id: string }) {
  const move = useNextMove(useProposal(id).data);
  const doing = useAct(async () => move?.work());
  const { steers } = useRights();
  return (
    steers &&
    move && (
      <Button small icon={move.icon} busy={doing.busy} onClick={() => doing.run()}>
        {move.label}
      </Button>
    )
  );
}

export function StepsDone({ progress: { stage, ticked, steps } }: { progress: ProposalProgress }) {
  const counts = stage === "executing" || (stage === "execution_complete" && ticked < steps);
  return counts && steps > 0 && <Progress done={ticked} total={steps} label="Steps done" />;
}
