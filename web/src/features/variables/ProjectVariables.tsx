import { FileUp, KeyRound, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { removeVariable, useListVariables, type Variable } from "@/api/generated";
import { useManages } from "@/api/me";
import { Item } from "@/features/settings/Item";
import { useAct } from "@/lib/useAct";
import { Badge } from "@/ui/Badge";
import { Button, IconButton } from "@/ui/Button";
import { confirm } from "@/ui/confirm";
import { Rows, Section } from "@/ui/Page";
import { Loaded } from "@/ui/States";
import { ImportDialog } from "./ImportDialog";
import { VariableDialog } from "./VariableDialog";
import styles from "./Variables.module.css";

export function ProjectVariables({ project }: { project: string }) {
  const variables = useListVariables(
    { project },
    { query: { meta: { follows: (event) => event.type.startsWith("variables.") } } },
  );
  const [open, setOpen] = useState<Variable | "new" | "import">();
  const manages = useManages(project);
  const close = () => setOpen(undefined);
  return (
    <Section
      title="Variables and secrets"
      about="Its agents, shells, checks, set-up and Services get them when they start."
    >
      <Loaded query={variables} label="the variables">
        {(all) =>
          all.length ? (
            <Rows label="Variables and secrets">
              {all.map((each) => (
                <Row key={each.name} project={project} variable={each} onEdit={() => setOpen(each)} />
              ))}
            </Rows>
          ) : (
            <p className="muted">None yet.</p>
          )
        }
      </Loaded>
      {manages && (
        <div className={styles.adding}>
          <Button icon={FileUp} onClick={() => setOpen("import")}>
            Import .env
          </Button>
          <Button icon={Plus} onClick={() => setOpen("new")}>
            Add a variable
          </Button>
        </div>
      )}
      {open === "import" && <ImportDialog project={project} onClose={close} />}
      {open && open !== "import" && (
        <VariableDialog project={project} variable={open === "new" ? undefined : open} onClose={close} />
      )}
    </Section>
  );
}

function Row({ project, variable, onEdit }: { project: string; variable: Variable; onEdit: () => void }) {
  const { name, secret } = variable;
  const manages = useManages(project);
  const remove = useAct(async () => {
    const body = `Processes of ${project} start without it from now on. This can't be undone.`;
    if (await confirm({ title: `Remove ${name}?`, body, action: "Remove", danger: true }))
      await removeVariable(name, { project });
  });
  return (
    <Item name={name} beside={secret && <Badge icon={KeyRound}>Secret</Badge>} detail={detailOf(variable)}>
      {manages && (
        <>
          <IconButton label={`Change ${name}`} icon={Pencil} onClick={onEdit} />
          <IconButton label={`Remove ${name}`} icon={Trash2} onClick={() => remove.run()} />
        </>
      )}
    </Item>
  );
}

function detailOf({ secret, readable, value }: Variable) {
  if (!readable) return "Its key is gone, and nothing starts until you set it again or remove it.";
  if (secret) return null;
  return value ? <code className={styles.value}>{value}</code> : "Empty";
}
