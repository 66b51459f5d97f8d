import { z } from 'zod';
import type { LandRequest, WrittenMessages } from '../../../shared/landing';
import { shortened } from '../../../shared/words';
import { toText } from '../../base/byte-paths';
import { fenced } from '../../base/markdown';
import { Refusal } from '../../base/refusal';
import type { UserGit } from '../../git';
import { askOnce } from '../../sessions';
import { jsonInProse, reviewerOf } from '../reviewer';
import type { LandingContext } from './work/context';
import { requirePlan } from './land';
import { turnMessage } from './work/messages';
import { listTree } from './repository/trees';

const DIFF_LENGTH = 100_000;
const TEXT_LENGTH = 10_000;
/** Where GitHub and GitLab look for it. */
const TEMPLATE =
  /^((\.github\/|docs\/)?pull_request_template(\.\w+)?|\.gitlab\/merge_request_templates\/default\.md)$/i;

const text = z.string().trim().min(1).max(60_000);
const answer = z.object({
  title: text.max(256).optional(),
  body: z.string().max(60_000).optional(),
  message: text,
  commits: z.record(z.string(), text).optional(),
});

/** Has a read-only agent write a plan's messages. They are only drafts, which the user sees before anything lands. */
export async function writeMessages(context: LandingContext, request: LandRequest): Promise<WrittenMessages> {
  const { session, main: git } = context;
  const { agent, model } = await reviewerOf(session).chooseAgent({});
  const { plan, sessionWork } = await requirePlan(context, request);
  const { view } = plan;
  const { from, to } = view.request ? plan.whole : { from: plan.tip, to: plan.tree };
  const diff = await git.text(['diff-tree', '-r', '-M', '--stat', '--patch', '--no-textconv', from, to]);
  if (!diff) throw new Refusal('There is nothing to land, so there is nothing to describe.');
  const prompts = sessionWork.turns
    .filter(({ n, undone }) => (view.request ? !undone : view.turns.includes(n)))
    .map(turnMessage);
  const subjects = await git.text([
    'log',
    '-15',
    '--no-merges',
    '--no-show-signature',
    '--format=%s',
    plan.whole.from,
    '--',
  ]);
  const template = view.request && (await readTemplate(git, plan.whole.from));
  // A copy of the session's own commit keeps its author's words.
  const drafted = plan.commits.filter(({ author }) => !author);
  const shape = {
    message: 'one commit message for all of the changes',
    ...(view.request && { title: 'the title of the pull request', body: 'its description, in Markdown' }),
    ...(drafted.length > 0 && {
      commits: Object.fromEntries(
        drafted.map(({ key, files }) => [
          key,
          `the message of the commit to ${shortened([...files.keys()].map(toText).join(', '), 300)}`,
        ]),
      ),
    }),
  };
  const prompt = [
    'Describe the changes below for the people who will review them. Say what changed and why, and claim nothing that the diff does not show.',
    `Answer with one JSON object of this form:\n${JSON.stringify(shape, null, 2)}`,
    `Write commit messages in the style of the repository's latest:\n${fenced(subjects)}`,
    template &&
      `Fill in this template for the description. Leave a box unticked unless the diff shows that it holds:\n${fenced(template)}`,
    `The author asked for this:\n${fenced(shortened(prompts.join('\n\n'), TEXT_LENGTH))}`,
    `The changes:\n${fenced(shortened(diff, DIFF_LENGTH))}`,
  ];
  const reply = await session.jobs.run((closing) => {
    const signal = AbortSignal.any([closing, ...(context.signal ? [context.signal] : [])]);
    const question = {
      agent: agent.id,
      model,
      cwd: context.git.cwd,
      prompt: prompt.filter(Boolean).join('\n\n'),
      signal,
    };
    return askOnce(session.context, session, question);
  });
  const unusable = (why: string) => new Refusal(`${agent.name}'s answer could not be used: ${why}.`);
  const written = jsonInProse(reply.text, ['message', 'title', 'body'], answer, unusable).at(-1)?.value;
  if (!written) throw unusable('it has no JSON');
  if (view.request && !written.title) throw unusable('it has no title');
  return {
    message: written.message,
    messages: Object.fromEntries(
      drafted.flatMap(({ key }) => (written.commits?.[key] ? [[key, written.commits[key]]] : [])),
    ),
    request: view.request && { title: written.title!, body: written.body ?? '' },
  };
}

async function readTemplate(git: UserGit, commit: string) {
  const [, version] =
    [...(await listTree(git, commit))].find(([file, one]) => TEMPLATE.test(file) && one?.mode.startsWith('100')) ?? [];
  return version ? shortened(new TextDecoder().decode(await git.readBlob(version.blob)), TEXT_LENGTH) : null;
}
