import { editTask } from "@/api/generated";
import { useRights } from "@/features/people/rights";
import { act } from "@/lib/useAct";
import { Switch } from "@/ui/Field";

export function markForAutopilot(taskKey: string, autopilot: boolean): Promise<void> {
  return act(() => editTask(taskKey, { autopilot }));
}

/** A mark lends the task one's login, so control of another's session is enough only to take it off. */
export function mayChangeMark({ steers, owns }: { steers: boolean; owns: boolean }, isMarked: boolean) {
  return isMarked ? steers : owns;
}

export function AutopilotMark({ taskKey, isMarked }: { taskKey: string; isMarked: boolean }) {
  const rights = useRights();
  return (
    <Switch
      hideLabel
      label={`Autopilot may start ${taskKey}`}
      checked={isMarked}
      disabled={!mayChangeMark(rights, isMarked)}
      onChange={(next) => markForAutopilot(taskKey, next)}
    />
  );
}
