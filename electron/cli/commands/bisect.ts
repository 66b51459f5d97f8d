import type { Command } from 'commander';
import type { Finding } from '../../../shared/bisect';
import { print, printable, say } from '../common/output';
import { withSession, type GlobalOptions } from '../common/target';

export function addBisectCommand(program: Command, global: GlobalOptions): void {
  program
    .command('bisect')
    .description('find the turn that broke a check')
    .option('--check <name>', 'the check to search for (default: the first that fails)')
    .action(({ check }: { check?: string }) =>
      withSession(global, async ({ api, sessionId }) => {
        // A second Ctrl+C ends this command at once, which cancels the search too.
        process.once('SIGINT', () => void api.bisect.cancel({ sessionId }).catch(() => {}));
        for await (const event of await api.bisect.run({ sessionId, check })) {
          if (event.type === 'progress') say(`${event.check}: ${event.text}`);
          else report(global, event.finding);
        }
      }),
    );
}

function report(global: GlobalOptions, finding: Finding) {
  print(global, finding, printable(finding.text));
  if (finding.cause === 'scratch' || finding.cause === 'inconclusive') say(finding.output.trimEnd());
  if (finding.cause === 'restore') say(`\`turnwise oops ${finding.restore}\` reverses it.`);
  if (finding.passesWithout) say(`\`turnwise undo ${finding.turn}\` removes it, and keeps everything since.`);
}
