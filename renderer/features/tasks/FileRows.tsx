import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import type { FileChange } from '../../../shared/snapshots';
import type { Attempt } from '../../../shared/tasks';
import { DiffStat } from '../../ui/DiffStat';
import { FilePath, StatusIcon } from '../../ui/files';
import { SmallDiff } from '../diffs';

const FILES_AT_ONCE = 50;
/** With no more files than this, their diffs are open to begin with. */
const FEW_FILES = 4;

/** A group of rows for each file that any of the agents has changed. */
export function FileRows({ attempts }: { attempts: Attempt[] }) {
  const [shown, setShown] = useState(FILES_AT_ONCE);
  const byPath = attempts.map(({ files }) => new Map(files.map((change) => [change.path, change])));
  const paths = [...new Set(byPath.flatMap((files) => [...files.keys()]))].sort();
  return (
    <>
      {paths.slice(0, shown).map((path) => (
        <File
          key={path}
          path={path}
          attempts={attempts}
          changes={byPath.map((files) => files.get(path))}
          openAtFirst={paths.length <= FEW_FILES}
        />
      ))}
      {paths.length > shown && (
        <tbody className="border-t">
          <tr>
            <td colSpan={attempts.length + 1}>
              <button type="button" className="sticky left-0 h-8 px-3 text-accent" onClick={() => setShown(shown * 5)}>
                Show more of the {paths.length.toLocaleString('en')} files
              </button>
            </td>
          </tr>
        </tbody>
      )}
    </>
  );
}

interface FileProps {
  path: string;
  attempts: Attempt[];
  /** One for each attempt. */
  changes: (FileChange | undefined)[];
  openAtFirst: boolean;
}

const sameResult = (one: FileChange, other: FileChange) =>
  one.after?.blob === other.after?.blob && one.after?.mode === other.after?.mode && one.oldPath === other.oldPath;

function File({ path, attempts, changes, openAtFirst }: FileProps) {
  const [chosen, setOpen] = useState<boolean>();
  const open = chosen ?? openAtFirst;
  return (
    <tbody aria-label={path} className="border-t">
      <tr className="bg-panel">
        <th scope="rowgroup" colSpan={attempts.length + 1} className="font-normal">
          <button
            type="button"
            aria-expanded={open}
            className="sticky left-0 flex h-8 max-w-[60vw] items-center gap-2 px-2.5 -outline-offset-2!"
            onClick={() => setOpen(!open)}
          >
            <ChevronRight className={`text-muted transition-transform ${open ? 'rotate-90' : ''}`} />
            <FilePath path={path} />
          </button>
        </th>
      </tr>
      <tr className="align-top">
        <td className="sticky left-0 bg-background" />
        {attempts.map(({ sessionId, session }, index) => {
          const change = changes[index];
          const first = change ? changes.findIndex((other) => other && sameResult(other, change)) : index;
          return (
            <td key={sessionId} className="border-l">
              <p className="flex h-8 items-center gap-2 px-3 text-sm text-muted">
                {change ? <Summary change={change} /> : session && 'unchanged'}
                {first < index && <span className="truncate">same as {attempts[first]!.label}</span>}
              </p>
              {open && change && first === index && (
                <SmallDiff sessionId={sessionId} change={change} whenCut="The rest is under Review." />
              )}
            </td>
          );
        })}
      </tr>
    </tbody>
  );
}

function Summary({ change }: { change: FileChange }) {
  return (
    <>
      <StatusIcon change={change} />
      {change.binary && change.added + change.removed === 0 ? (
        'binary'
      ) : (
        <DiffStat added={change.added} removed={change.removed} />
      )}{' '}
      {change.oldPath && <span className="truncate">from {change.oldPath}</span>}
    </>
  );
}
