import { type Dotfile, removeDotfiles } from "@/api/generated";
import { Item } from "@/features/settings/Item";
import { counted } from "@/lib/format";
import { Rows, Section } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { RemoveButton } from "./RemoveButton";

const ABOUT =
  "They go into the home of each of your workspaces. Upload them with `roost account dotfiles add`.";

export function Dotfiles({ files }: { files: Dotfile[] }) {
  return (
    <Section title="Dotfiles" about={<Sentence text={ABOUT} />}>
      {files.length > 0 && (
        <Rows label="Dotfiles">
          {files.map(({ path, size }) => (
            <Item key={path} name={path} detail={counted(size, "byte")}>
              <RemoveButton
                what={path}
                consequence="The one on your own machine stays."
                remove={() => removeDotfiles({ path })}
              />
            </Item>
          ))}
        </Rows>
      )}
    </Section>
  );
}
