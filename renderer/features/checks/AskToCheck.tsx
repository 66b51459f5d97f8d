import { useQuery } from '@tanstack/react-query';
import { Fragment } from 'react';
import type { Check } from '../../../shared/checks';
import { api } from '../../engine/connection';
import { Checkbox } from '../../ui/fields';
import { CommandText } from './CommandText';
import { trustedChecks } from './config';

/** The trusted checks, for a dialog, which may be about a project that has no session on screen. */
export function useTrustedChecks(projectId: string): Check[] {
  const config = useQuery({
    queryKey: ['checks', 'config', projectId],
    queryFn: () => api.checks.config({ projectId }),
  });
  return trustedChecks(config.data);
}

interface Props {
  checks: Check[];
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function AskToCheck({ checks, ...props }: Props) {
  if (checks.length === 0) return null;
  return (
    <Checkbox label="Ask the agent to run the checks" {...props}>
      Adds the request to run{' '}
      {checks.map(({ name, run }, index) => (
        <Fragment key={name}>
          <CommandText className="rounded bg-text/10 px-1 text-xs! text-text">{run}</CommandText>
          {index === checks.length - 2 ? ' and ' : ', '}
        </Fragment>
      ))}
      fix the cause of any failure, and show the output.
    </Checkbox>
  );
}
