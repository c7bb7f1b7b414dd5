import { Trash2 } from "lucide-react";
import { useAct } from "@/lib/useAct";
import { IconButton } from "@/ui/Button";
import { confirm } from "@/ui/confirm";

type Props = { what: string; consequence: string; remove: () => Promise<unknown> };

/** It asks first: roost can't show what goes, so it can't offer an undo. */
export function RemoveButton({ what, consequence, remove }: Props) {
  const removing = useAct(remove);

  async function ask() {
    const question = { title: `Remove ${what}?`, body: consequence, action: "Remove", danger: true };
    if (await confirm(question)) removing.run();
  }

  return <IconButton small label={`Remove ${what}`} icon={Trash2} onClick={ask} />;
}
