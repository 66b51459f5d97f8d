import { useMutation } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import { otherCommands, type ProjectConfig } from '../../../shared/checks';
import { api } from '../../engine/connection';
import { mutateOnce } from '../../lib/mutation';
import { Button } from '../../ui/Button';
import { focusView } from '../../ui/focus';
import { Note } from '../../ui/Note';
import { CommandText, hasHidden } from './CommandText';

/** All that the file would run, uncut, above the button that allows it. */
export function Trust({ projectId, config }: { projectId: string; config: ProjectConfig }) {
  const { file, checks, fingerprint } = config;
  const action = useMutation({ mutationFn: () => api.checks.trust({ projectId, fingerprint }).then(focusView) });
  const rows = [
    ...otherCommands(config).map(({ name, when, run }) => ({ name, when, text: run })),
    ...checks.map(({ name, run }) => ({ name, when: 'after each turn', text: run })),
  ];
  return (
    <>
      <Note tone="attention">
        Nothing in <code className="text-sm">{file}</code> runs until you trust it.
      </Note>
      <ul aria-label="Commands to trust" className="divide-y rounded-lg border">
        {rows.map(({ name, when, text }, index) => (
          <li key={index} className="flex items-baseline gap-3 px-3 py-2">
            <CommandText className="w-24 shrink-0 font-sans text-base! font-medium">{name}</CommandText>
            <CommandText className="min-w-0 flex-1">{text}</CommandText>
            <span className="shrink-0 text-sm text-muted">{when}</span>
          </li>
        ))}
      </ul>
      {rows.some(({ name, text }) => hasHidden(name + text)) && (
        <Note tone="attention">The marked characters are in the file, but an editor may not show them.</Note>
      )}
      {action.error && <Note tone="error">{action.error.message}</Note>}
      <div className="flex items-center gap-3">
        <p className="flex-1 text-sm text-muted">
          They run with your permissions, on code that the agent can edit. If they change, you are asked again.
        </p>
        <Button variant="primary" icon={ShieldCheck} pending={action.isPending} onClick={() => mutateOnce(action)}>
          Trust these commands
        </Button>
      </div>
    </>
  );
}
