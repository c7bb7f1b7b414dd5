export type Line = {
  kind: "same" | "added" | "removed";
  text: string;
  old?: number;
  new?: number;
  /** The text of the line that it replaces, or that replaces it. */
  counterpart?: string;
  lacksNewline?: boolean;
};

/** Unchanged lines before a hunk, or after the last. `lines` is empty if the file's text is not at hand. */
type Gap = { count: number; lines: Line[]; heading: string };

/** Each hunk has a gap before it, and one more gap ends the file. */
export type FileDiff = { hunks: Line[][]; gaps: Gap[] };

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/s;

/** From git's patch of one file, and the lines of its new side. */
export function parse(patch: string, content: string[] | null): FileDiff {
  const diff: FileDiff = { hunks: [], gaps: [] };
  const next = { old: 1, new: 1 };
  let hunk: Line[] | null = null;

  function addGap(count: number, heading: string) {
    const texts = content?.slice(next.new - 1, next.new - 1 + count) ?? [];
    const lines = texts.map(
      (text, place): Line => ({ kind: "same", text, old: next.old + place, new: next.new + place }),
    );
    diff.gaps.push({ count, lines, heading });
  }

  for (const row of patch.split("\n")) {
    const [, old, oldCount, start, count, heading = ""] = HEADER.exec(row) ?? [];
    const text = row.slice(1);
    if (old && start) {
      // A side with no lines names the line before them.
      const first = {
        old: Number(old) + Number(oldCount === "0"),
        new: Number(start) + Number(count === "0"),
      };
      addGap(Math.max(0, first.new - next.new), heading);
      Object.assign(next, first);
      hunk = [];
      diff.hunks.push(hunk);
    } else if (row.startsWith("diff ")) hunk = null;
    else if (row.startsWith(" ")) hunk?.push({ kind: "same", text, old: next.old++, new: next.new++ });
    else if (row.startsWith("+")) hunk?.push({ kind: "added", text, new: next.new++ });
    else if (row.startsWith("-")) hunk?.push({ kind: "removed", text, old: next.old++ });
    else if (row.startsWith("\\")) Object.assign(hunk?.at(-1) ?? {}, { lacksNewline: true });
  }
  addGap(content ? Math.max(0, content.length + 1 - next.new) : 0, "");
  for (const [before, after] of diff.hunks.flatMap(sideBySide)) {
    if (before && after && before !== after)
      [before.counterpart, after.counterpart] = [after.text, before.text];
  }
  return diff;
}

export type Pair = [Line | undefined, Line | undefined];

/** Each removed line faces the added line in the same place of the run that follows. */
export function sideBySide(lines: Line[]): Pair[] {
  const pairs: Pair[] = [];
  let unanswered = 0;
  for (const line of lines) {
    if (line.kind === "same") unanswered = pairs.push([line, line]);
    else if (line.kind === "removed") pairs.push([line, undefined]);
    else {
      pairs[unanswered] = [pairs[unanswered]?.[0], line];
      unanswered += 1;
    }
  }
  return pairs;
}
