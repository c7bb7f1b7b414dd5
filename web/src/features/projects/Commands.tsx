import type { InForce, TrustClones } from "@/api/generated";
import { duration } from "@/lib/format";
import styles from "./Commands.module.css";

/** Characters that hide or reorder text are spelled out, so that what is read is what would run. */
function spelledOut(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}

type Props = { of: Pick<InForce, "setup" | "checks" | "services">; clones?: TrustClones };

/** A project's commands, to be read before they are approved. Nothing is ever cut short. */
export function Commands({ of: { setup, checks, services }, clones = {} }: Props) {
  const limit = (seconds: number) => `for at most ${duration(seconds).replace(/ 0[sm]$/, "")}`;
  return (
    <ul aria-label="Commands" className={styles.commands}>
      {(setup.run || setup.copy.length > 0) && (
        <Command
          name="Set-up"
          text={setup.run}
          terms={[
            setup.copy.length > 0 && `copies ${setup.copy.join(", ")} from your checkout`,
            setup.run && limit(setup.timeout),
          ]}
        />
      )}
      {checks.map(({ name, run, dir, paths, timeout }) => (
        <Command
          key={name}
          name={`Check ${name}`}
          text={run}
          terms={[
            dir && `in ${dir}`,
            paths.length > 0 && `when the change touches ${paths.join(", ")}`,
            limit(timeout),
          ]}
        />
      ))}
      {Object.entries(services).map(([name, table]) => (
        <Command
          key={name}
          name={`Service ${name}`}
          text={Object.entries(table)
            .map((pair) => pair.join(" = "))
            .join("\n")}
          terms={[]}
        />
      ))}
      {Object.entries(clones).map(([name, url]) => (
        <Command key={name} name={`Repository ${name}`} text={url} terms={["cloned where it is missing"]} />
      ))}
    </ul>
  );
}

type CommandProps = { name: string; text: string | null; terms: (string | false | null)[] };

function Command({ name, text, terms }: CommandProps) {
  return (
    <li>
      <p>
        <strong>{spelledOut(name)}</strong>
        <span className="muted">{spelledOut(terms.filter(Boolean).join(" · "))}</span>
      </p>
      {text && <pre>{spelledOut(text)}</pre>}
    </li>
  );
}

/** A file's text, or the lines of a unified diff. */
export function Listing({ lines, isDiff }: { lines: string[]; isDiff?: boolean }) {
  return (
    <pre className={styles.listing}>
      {lines.map((line, place) => (
        <span key={String(place)} data-sign={isDiff ? line[0] : undefined}>
          {isDiff && line.startsWith("@@") ? "…" : spelledOut(line)}
        </span>
      ))}
    </pre>
  );
}
