// The real agents and the real `gh` together.
import { expect, onTestFinished } from 'vitest';
import { AGENT_IDS } from '../support/agent-profiles';
import { onGitHub } from '../support/github/world';
import { writeFiles } from '../support/repository';
import { testIn } from './world';

const test = testIn();

test("an issue waits for the user's word, and each agent writes its request's text", async ({ shared }) => {
  const { model, turnwise, repository } = shared;
  writeFiles(turnwise.home, { '.gitconfig': '[user]\nname = Shop Owner\nemail = owner@example.com\n' });
  turnwise.env.PATH = `${turnwise.bin}:${turnwise.env.PATH}`;
  const { github, upstream, fork } = await onGitHub(turnwise, repository);
  onTestFinished(() => github.stop());
  for (const agent of AGENT_IDS) {
    const issue = upstream.addIssue(`Add ${agent}`, `Please. [[sh echo ${agent} > agent.txt]]`);
    const session = await shared.start(agent, '--issue', String(issue));
    expect([await session.turns(), (await session.status()).queue]).toMatchObject([[], [{ paused: 'draft' }]]);
    await session.json('queue', '--continue');
    await session.recorded(1);

    const written = { message: `feat: ${agent}`, title: `By ${agent}`, body: 'It was missing.' };
    model.onOneShot(() => [{ verb: 'say', text: JSON.stringify(written) }]);
    await session.json('land', '--pr', '--write');
    const request = upstream.requests.at(-1);
    expect(request).toMatchObject({ title: written.title, body: `It was missing.\n\nCloses #${issue}` });
    expect(fork.git('log', '-1', '--format=%s', request.headRefName)).toBe(written.message);
    await shared.closeSessions();
  }
});
