import type { ComponentProps, ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { ErrorNotice } from "./States";

type Props = Pick<ComponentProps<typeof Dialog>, "title" | "size" | "onClose" | "children"> & {
  /** What submitting does: a `useAct` with `inline`, since the dialog shows its error. */
  act: { run: () => unknown; busy: boolean; error: unknown };
  /** The main button's label. */
  action: ReactNode;
  disabled?: boolean;
  danger?: boolean;
};

/** The usual form: its fields, the last refusal, Cancel and one action. */
export function FormDialog({ act, action, disabled, danger, children, ...dialog }: Props) {
  return (
    <Dialog
      open
      {...dialog}
      onSubmit={() => disabled || act.busy || act.run()}
      footer={
        <>
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} disabled={disabled} busy={act.busy}>
            {action}
          </Button>
        </>
      }
    >
      {children}
      <ErrorNotice error={act.error} />
    </Dialog>
  );
}
