import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { parseLeniently } from '../../base/jsonc';
import type { OneShot, OneShotRequest } from '../common/adapter';
import { agentFolder, readJson } from '../signals/files';
import { matching, totalTokens } from '../signals/records';
import { usage } from './events';

/** These files hold the user's sign-in and choice of model. */
const CARRIED_OVER = ['config.json', 'settings.json', 'providers.json'];
const RUNS_CODE = /^(hooks|installed_?plugins|enabled_?plugins|extra_?known_?marketplaces)$/i;

const settings = z.record(z.string(), z.unknown()).catch({});
const message = z.object({ type: z.literal('assistant.message'), data: z.object({ content: z.string() }) });
const failure = z.object({ type: z.literal('session.error'), data: z.object({ message: z.string() }) });
const modelUsage = z.object({ usage });
const usageReport = z.object({ modelMetrics: z.record(z.string(), z.unknown()) });

export async function oneShot(request: OneShotRequest): Promise<OneShot> {
  const { project, scratch, model } = request;
  const usageFile = path.join(scratch, 'usage.json');
  return {
    args: [
      '--output-format=json',
      '--available-tools=view,grep,glob,rg',
      '--deny-tool=write',
      '--deny-tool=shell',
      '--no-ask-user',
      '--no-custom-instructions',
      '--disable-builtin-mcps',
      `--add-dir=${project}`,
      `--usage-output-file=${usageFile}`,
      ...(model ? [`--model=${model}`] : []),
    ],
    env: { COPILOT_HOME: await privateHome(request), COPILOT_ALLOW_ALL: 'false' },
    read(records) {
      const models = Object.values(usageReport.safeParse(readJson(usageFile)).data?.modelMetrics ?? {});
      return {
        text: matching(message, records).at(-1)?.data.content,
        error: matching(failure, records).at(-1)?.data.message,
        tokens: totalTokens(matching(modelUsage, models).map((one) => one.usage)),
      };
    },
  };
}

/** No flag turns off the user's hooks and MCP servers, or keeps the run out of what `--continue` opens. */
async function privateHome(request: OneShotRequest): Promise<string> {
  const own = agentFolder({ cwd: request.project, env: request.env }, 'COPILOT_HOME', '.copilot');
  const home = path.join(request.scratch, 'home');
  await mkdir(home);
  for (const name of CARRIED_OVER) {
    const text = await readFile(path.join(own, name), 'utf8').catch(() => '');
    const kept = Object.entries(settings.parse(parseLeniently(text, path.join(own, name)))).filter(
      ([key]) => !RUNS_CODE.test(key),
    );
    if (name === 'settings.json') kept.push(['disableAllHooks', true]);
    if (kept.length > 0) await writeFile(path.join(home, name), JSON.stringify(Object.fromEntries(kept)));
  }
  return home;
}
