import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Check, ProjectConfig } from '../../../shared/checks';
import { count } from '../../../shared/words';
import { api } from '../../engine/connection';
import { mutateOnce } from '../../lib/mutation';
import { Button } from '../../ui/Button';
import { focusView } from '../../ui/focus';
import { Note } from '../../ui/Note';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { CommandText } from './CommandText';

const EXAMPLE = '{ "checks": [{ "name": "test", "run": "./run-tests.sh" }] }';

interface Props {
  projectId: string;
  config: ProjectConfig;
}

/** Suggests checks for a project that has no checks yet. */
export function Suggestions({ projectId, config }: Props) {
  const suggested = useQuery({
    queryKey: ['checks', 'suggest', projectId],
    queryFn: () => api.checks.suggest({ projectId }),
  });
  return (
    <WhenLoaded result={suggested} loading="Looking for checks…">
      {(checks) =>
        checks.length > 0 ? (
          <Adopt projectId={projectId} config={config} checks={checks} />
        ) : (
          <>
            <p className="wrap-anywhere">
              This project has no checks, and its files suggest none. Name any command that fails when the work is wrong
              in <code className="text-sm">{config.file}</code>:
            </p>
            <CommandText className="rounded-lg border bg-panel px-3 py-2">{EXAMPLE}</CommandText>
          </>
        )
      }
    </WhenLoaded>
  );
}

function Adopt({ projectId, config, checks }: Props & { checks: Check[] }) {
  const [declined, setDeclined] = useState<string[]>([]);
  const names = checks.map(({ name }) => name).filter((name) => !declined.includes(name));
  const action = useMutation({ mutationFn: () => api.checks.adopt({ projectId, names }).then(focusView) });
  return (
    <>
      <p>This project has no checks yet. Its files suggest these:</p>
      <ul aria-label="Suggested checks" className="divide-y rounded-lg border">
        {checks.map(({ name, run }) => (
          <li key={name}>
            <label className="flex items-baseline gap-2.5 px-3 py-2">
              <input
                type="checkbox"
                className="checkbox translate-y-0.5"
                checked={names.includes(name)}
                onChange={({ target }) =>
                  setDeclined(target.checked ? declined.filter((other) => other !== name) : [...declined, name])
                }
              />
              <span className="w-24 shrink-0 truncate font-medium">{name}</span>
              <CommandText className="min-w-0 text-muted">{run}</CommandText>
            </label>
          </li>
        ))}
      </ul>
      {action.error && <Note tone="error">{action.error.message}</Note>}
      <div className="flex items-center gap-3">
        <p className="min-w-0 flex-1 text-sm text-muted wrap-anywhere">
          They are saved in <code>{config.file}</code>, and trusted to run.
        </p>
        <Button
          variant="primary"
          disabled={names.length === 0}
          pending={action.isPending}
          onClick={() => mutateOnce(action)}
        >
          Use {count(names.length, 'check')}
        </Button>
      </div>
    </>
  );
}
