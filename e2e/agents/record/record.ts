// Records the signals of the real agents again, for the adapters' unit tests:
//   npx tsx e2e/support/isolated.ts tsx e2e/agents/record/record.ts [AGENT...] [SCENARIO...]
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { adapters } from '../../../electron/agents/adapters';
import { outline, recordingFile } from '../../../electron/agents/signals/replay';
import { AGENT_IDS } from '../../support/agent-homes';
import { startBareAgent } from './bare-agent';
import { SCENARIOS } from './scenarios';
import { scrub } from './scrub';

/** Those that the arguments name, or all if they name none. */
function chosen<Name extends string>(names: readonly Name[]): readonly Name[] {
  const named = names.filter((name) => process.argv.includes(name));
  return named.length > 0 ? named : names;
}

for (const id of chosen(AGENT_IDS)) {
  for (const name of chosen(Object.keys(SCENARIOS))) {
    const scenario = SCENARIOS[name];
    const adapter = adapters.find((candidate) => candidate.id === id);
    if (!scenario || !adapter || scenario.only?.includes(id) === false) continue;
    const agent = await startBareAgent(adapter, scenario);
    try {
      await scenario.play(agent, id);
      const file = recordingFile(id, name);
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(file, agent.batches.map((batch) => `${scrub(batch, agent.root)}\n`).join(''));
    } catch (error) {
      console.error(`${String(error)}\n${(await agent.screen()).replace(/\n+/g, '\n')}`);
      process.exitCode = 1;
    }
    await agent.stop();
    console.log(`${id} ${name}: ${outline(agent.events).join(' | ')}`);
  }
}
