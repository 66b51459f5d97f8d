import { z } from 'zod';
import { MAX_COMMENT_LENGTH } from '../../../shared/review';
import type { Finding } from '../../../shared/reviewer';
import { Refusal } from '../../base/refusal';
import { jsonInProse } from './json-in-prose';

const MAX_FINDINGS = 200;
const MAX_SUMMARY_LENGTH = 2000;

const flag = z.union([z.boolean(), z.stringbool()]).catch(false);
/** Also reads "12" and "12-14". */
const line = z.preprocess((value) => Number.parseInt(String(value)), z.int().positive()).catch(0);

/** Only its text is needed. A finding with no usable place is still a finding. */
const finding = z
  .object({
    path: z.string().trim().max(4096).catch(''),
    line,
    endLine: line,
    removed: flag,
    text: z.string().trim().min(1),
    optional: flag,
  })
  .transform(({ path, line, endLine, removed, text, optional }): Finding => ({
    path,
    startLine: line,
    endLine: line && Math.max(line, endLine),
    side: removed ? 'before' : 'after',
    text: text.slice(0, MAX_COMMENT_LENGTH),
    optional,
  }));

const answer = z.object({
  summary: z
    .string()
    .transform((text) => text.trim().slice(0, MAX_SUMMARY_LENGTH))
    .catch(''),
  findings: z.array(finding).max(MAX_FINDINGS),
});

/** Whatever is broken must never read as "no findings". */
export function readAnswer(reply: string): z.infer<typeof answer> {
  const unusable = (why: string) =>
    new Refusal(`The reviewer's answer is unusable: ${why}. It said: ${reply.trim().slice(0, MAX_SUMMARY_LENGTH)}`);
  const answers = jsonInProse(reply, ['summary', 'findings'], answer, unusable);
  // The reviewer may quote an empty example beside its real answer.
  const fullest = answers.toSorted((a, b) => a.value.findings.length - b.value.findings.length).at(-1);
  if (!fullest) throw unusable('it holds no list of findings');
  const { value, before, after } = fullest;
  const { summary, findings } = value;
  const prose = `${before}\n${after}`.replace(/```\w*/g, '').trim();
  if (findings.length > 0 || !prose) return { summary, findings };
  // Amid prose, an empty list may be no more than a picture of the format, with the real verdict in the prose.
  const standsAlone = /(^|\n)\s*(```\w*\s*)?$/.test(before.slice(-100)) && /^[ \t`]*(\r?\n|$)/.test(after);
  if (!standsAlone || !/\p{L}/u.test(summary)) throw unusable('it is prose, and only quotes an empty list of findings');
  return { summary: `${summary}\n\n${prose}`.slice(0, MAX_SUMMARY_LENGTH), findings };
}
