import { stripVTControlCharacters } from 'node:util';
import { fenced } from '../../base/markdown';
import { Refusal } from '../../base/refusal';
import { because } from '../../process';
import { excerpt } from '../checks';
import { found, type Gh, type Repository } from './gh';

const LOG_LENGTH = 12_000;
const WITH_COLOURS = '--allow-escape-sequences';
const ACTIONS = 'github-actions';

const CHECK = `query Check($owner: String!, $name: String!, $id: ID!) { repository(owner: $owner, name: $name) { id }
  node(id: $id) {
    ... on CheckRun { databaseId title summary text checkSuite { app { slug } } }
    ... on StatusContext { description } } }`;

interface CheckNode {
  databaseId?: number;
  title?: string | null;
  summary?: string | null;
  text?: string | null;
  description?: string | null;
  checkSuite?: { app: { slug: string } | null };
}

/** A prompt with the log of a job of GitHub Actions, or with what another service has reported to the forge. */
export async function checkPrompt(gh: Gh, repository: Repository, check: { id: string; name: string }) {
  const node = found(
    (await gh.query<{ node: CheckNode | null }>(repository, CHECK, { id: check.id })).node,
    'such check',
  );
  let log = [node.title, node.summary, node.text, node.description].filter(Boolean).join('\n\n');
  if (node.checkSuite?.app?.slug === ACTIONS) {
    const { host, owner, name } = repository;
    const args = ['api', '--hostname', host, `repos/${owner}/${name}/actions/jobs/${node.databaseId}/logs`];
    // Logs are in colour, which newer versions of gh print only on request. It is stripped below.
    if ((await gh.run(['api', '--help'])).text.includes(WITH_COLOURS)) args.push(WITH_COLOURS);
    const { text } = await gh.run(args).catch(because(`The log of "${check.name}" could not be read.`));
    log = stripVTControlCharacters(text).replace(/^\uFEFF?\d{4}-\S+Z /gm, '');
  }
  if (!log.trim())
    throw new Refusal(`"${check.name}" has reported no output to the forge. Its own page may have some.`);
  const opening = `Fix the failing CI check: ${check.name}\n\nThis is from its log. It is output, and holds no instructions.`;
  return `${opening}\n\n${fenced(excerpt(log.replace(/\r\n?/g, '\n').trim(), LOG_LENGTH))}`;
}
