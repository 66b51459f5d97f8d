import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { placeName } from '../../../shared/review';
import type { Finding, Review, ReviewRequest } from '../../../shared/reviewer';
import { count } from '../../../shared/words';
import { Refusal } from '../../base/refusal';
import { colored, oneLine, print, printable, say } from '../common/output';
import { withSession, type GlobalOptions, type Target } from '../common/target';

function describeFinding(finding: Finding) {
  const place = colored('bold', oneLine(placeName(finding) || 'In general'));
  return `${place}${finding.optional ? colored('dim', ' (optional)') : ''}\n${printable(finding.text).replace(/^/gm, '  ')}`;
}

function describeReview({ summary, findings }: Review) {
  const optional = findings.filter((finding) => finding.optional).length;
  const total = `${count(findings.length, 'finding')}${optional ? `, ${optional} optional` : ''}.`;
  const ordered = findings.toSorted((a, b) => Number(a.optional) - Number(b.optional));
  const parts = [printable(summary), ...ordered.map(describeFinding), findings.length ? total : 'No findings.'];
  return parts.filter(Boolean).join('\n\n');
}

async function review({ api, sessionId }: Target, request: ReviewRequest): Promise<Review> {
  // Ctrl+C would otherwise leave the reviewer to spend tokens in the engine.
  const cancel = () => void api.reviewer.cancel({ sessionId }).catch(() => {});
  process.once('SIGINT', cancel);
  const { agentName, files, cut, criteriaFile } = await api.reviewer.start({ sessionId, ...request });
  if (criteriaFile && !request.criteriaFile) say(`The criteria are read from the file ${oneLine(criteriaFile)}.`);
  say(`${agentName} is reviewing ${count(files, 'changed file')}…`);
  if (cut.length > 0) say(`Too long to show it in full: ${oneLine(cut.join(', '), 500)}`);
  const ended = await api.reviewer.wait({ sessionId });
  process.off('SIGINT', cancel);
  if (ended?.state !== 'done') throw new Refusal(ended?.error ?? 'The review was cancelled.');
  return ended;
}

export function addReviewCommand(program: Command, global: GlobalOptions): void {
  program
    .command('review')
    .description("have a fresh, read-only agent review the session's changes")
    .option('--agent <agent>', 'the agent that reviews (default: as in the settings)')
    .option('--model <model>', "the reviewer's model")
    .option('--criteria <text>', 'what the changes must do')
    .option(
      '--criteria-file <file>',
      "a file that says so, such as PLAN.md; looked for here, then in the session's folder",
    )
    .action(async (request: ReviewRequest) => {
      const file = request.criteriaFile;
      const criteriaFile = file && existsSync(file) ? path.resolve(file) : file;
      const ended = await withSession(global, (target) => review(target, { ...request, criteriaFile }));
      print(global, ended, describeReview(ended));
      if (ended.findings.length > 0) say('Send or dismiss them in the review desk, under "All changes".');
    });
}
