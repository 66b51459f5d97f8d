// Records the signals and screens of the real agents again, for the adapters' unit tests:
//   npm run record:agents -- [AGENT...] [SCENARIO... | screens]
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { adapters } from '../../../electron/agents/adapters';
import { outline, recordingFile } from '../../../electron/agents/testing';
import { AGENT_IDS, ASKING, PROFILES } from '../../support/agent-profiles';
import { startBareAgent, type BareAgent, type Setup } from './bare-agent';
import { SCENARIOS } from './scenarios';
import { collectScreens } from './screens';
import { scrub, scrubScreens } from './scrub';

/** Those that the arguments name, or all if they name none. */
function chosen<Name extends string>(names: readonly Name[]): readonly Name[] {
  const named = names.filter((name) => process.argv.includes(name));
  return named.length > 0 ? named : names;
}

async function record(id: string, name: string, setup: Setup, take: (agent: BareAgent) => Promise<string>) {
  const adapter = adapters.find((candidate) => candidate.id === id);
  if (!adapter) throw new Error(`There is no adapter for ${id}.`);
  const agent = await startBareAgent(adapter, setup);
  const file = recordingFile(id, name);
  try {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, await take(agent));
  } catch (error) {
    console.error(`${String(error)}\n${await agent.screen()}`);
    process.exitCode = 1;
  }
  await agent.stop();
  const events = outline(agent.events).map((line) => line.replace(/\s+/g, ' ').slice(0, 40));
  console.log(`${id} ${name}: ${events.join(' | ')}`);
}

for (const id of chosen(AGENT_IDS)) {
  for (const name of chosen([...Object.keys(SCENARIOS), 'screens'])) {
    const scenario = SCENARIOS[name];
    if (!scenario) {
      await record(id, 'screens.json', { env: ASKING }, async (agent) =>
        scrubScreens(`${JSON.stringify(await collectScreens(agent, PROFILES[id]), null, 2)}\n`, agent.root),
      );
    } else if (!scenario.suits || scenario.suits(PROFILES[id], name)) {
      await record(id, `${name}.jsonl`, scenario, async (agent) => {
        await scenario.play(agent, PROFILES[id]);
        return scrub(agent.batches, agent.root);
      });
    }
  }
}
