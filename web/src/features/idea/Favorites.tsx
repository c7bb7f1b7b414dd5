import { Bookmark, Trash2 } from "lucide-react";
import { useState } from "react";
import {
  type Favorite,
  type FavoriteRequest,
  removeFavorite,
  saveFavorite,
  useListFavorites,
} from "@/api/generated";
import { scopeWords } from "@/features/scope/scope";
import { act, useAct } from "@/lib/useAct";
import { IconButton } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Field, Input } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import { Rows } from "@/ui/Page";
import { EmptyState, Loaded } from "@/ui/States";
import { toast } from "@/ui/toast";
import styles from "./Favorites.module.css";

const KEPT = "the project, the scope, the quick requests, the Agents and the request";

/** What a favorite names can go without an event, so they are read afresh each time. */
const useFavorites = () => useListFavorites({ query: { gcTime: 0 } });

/** As the server compares names. */
const folded = (name: string) => name.toLowerCase().replace(/\s/g, "");

function undoing({ id, left_out, quick_requests, ...favorite }: Favorite) {
  const request = { ...favorite, quick_requests: quick_requests.map((each) => each.id) };
  return { action: { label: "Undo", run: () => act(() => saveFavorite(request)) } };
}

export function SaveFavoriteDialog({
  setUp,
  onClose,
}: {
  setUp: Omit<FavoriteRequest, "name">;
  onClose: () => void;
}) {
  const [name, setName] = useState("");
  const before = useFavorites().data?.find((each) => folded(each.name) === folded(name));
  const save = useAct(
    async () => {
      const saved = await saveFavorite({ ...setUp, name });
      onClose();
      toast(`${before ? "Replaced" : "Saved"} the favorite ${saved.name}`, before && undoing(before));
    },
    { inline: true },
  );
  return (
    <FormDialog
      size="small"
      title="Save as Favorite"
      onClose={onClose}
      act={save}
      action={before ? "Replace" : "Save"}
      disabled={!name.trim()}
    >
      <Field label="Name" hint={before ? `This replaces your favorite ${before.name}.` : `It keeps ${KEPT}.`}>
        <Input maxLength={60} value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
    </FormDialog>
  );
}

function summaryOf({ project, harness, scope, quick_requests, request }: Favorite): string {
  const quick = quick_requests.map(({ name }) => name).join(", ");
  return [project, harness, scopeWords(scope), quick, request.slice(0, 200)].filter(Boolean).join(" · ");
}

export function LoadFavoriteDialog({
  onLoad,
  onClose,
}: {
  onLoad: (favorite: Favorite) => void;
  onClose: () => void;
}) {
  const favorites = useFavorites();

  async function remove({ id }: Favorite) {
    const removed = await removeFavorite(id);
    toast(`Removed the favorite ${removed.name}`, undoing(removed));
  }

  return (
    <Dialog open title="Load Favorite" onClose={onClose}>
      <Loaded query={favorites} label="the favorites">
        {(all) =>
          all.length ? (
            <div>
              <Rows label="Favorites">
                {all.map((favorite) => (
                  <li key={favorite.id} className={styles.favorite}>
                    <button
                      type="button"
                      aria-label={`Load ${favorite.name}`}
                      onClick={() => {
                        onLoad(favorite);
                        onClose();
                      }}
                    >
                      <b className="truncate">{favorite.name}</b>
                      <span className="truncate muted">{summaryOf(favorite)}</span>
                    </button>
                    <IconButton
                      small
                      label={`Remove ${favorite.name}`}
                      icon={Trash2}
                      onClick={() => act(() => remove(favorite))}
                    />
                  </li>
                ))}
              </Rows>
            </div>
          ) : (
            <EmptyState icon={Bookmark} title="No favorites yet">
              Save as Favorite keeps {KEPT}.
            </EmptyState>
          )
        }
      </Loaded>
    </Dialog>
  );
}
