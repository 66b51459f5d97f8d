import type { Command } from 'commander';
import type { DamagedChart, ListedChart, StoredChart } from '../../../shared/memory';
import { count } from '../../../shared/words';
import { dataFolder } from '../../base/data-folder';
import { Refusal } from '../../base/refusal';
import { Checkout, memoryNote, type Memory } from '../../features/memory';
import { repeated } from '../common/arguments';
import { oneLine, print, say, toJson } from '../common/output';
import type { GlobalOptions } from '../common/target';

const NOTE = memoryNote({
  ask: '`turnwise memory ask "QUESTION"`',
  chart: '`turnwise memory chart "QUESTION" --files A,B --details "TEXT"`',
  unchart: '`turnwise memory unchart ID`',
});

async function folderOf(global: GlobalOptions) {
  if (global.session === undefined) return process.cwd();
  const { withSession } = await import('../common/target');
  return withSession(global, async ({ session }) => session.cwd);
}

const sayDamaged = (files: DamagedChart[]) => files.forEach(({ file, problem }) => say(`Skipped ${file}: ${problem}`));

/** Works on the memory's files, with no engine, so that an answer by keywords costs little more than starting Node. */
async function withMemory(
  global: GlobalOptions,
  act: (memory: Memory, checkout: Checkout, cwd: string) => Promise<void>,
) {
  const cwd = await folderOf(global);
  const [checkout, loaded, { commandHost }] = await Promise.all([
    Checkout.around(cwd),
    import('../../features/memory/memory'),
    import('../../features/memory/model-host'),
  ]);
  const data = dataFolder();
  const memory = await new loaded.Memory(data, checkout, commandHost(data, say)).locate(checkout);
  try {
    await act(memory, checkout, cwd);
  } finally {
    sayDamaged(await memory.chartStore.damaged());
  }
}

const viewOf = ({ files, ...chart }: StoredChart) => ({ ...chart, files: Object.keys(files) });

function reportRemoved(global: GlobalOptions, charts: StoredChart[]) {
  print(global, charts.map(viewOf), charts.map(({ id, question }) => `${id}  ${oneLine(question)}`).join('\n'));
  say(`Removed ${count(charts.length, 'chart')}.`);
}

export function addMemoryCommands(program: Command, global: GlobalOptions): void {
  const memory = program.command('memory').description("ask or add to the project's memory of where things are");

  memory
    .command('ask')
    .description('print a JSON line for each chart that answers here, best first; a miss exits 1')
    .argument('<question>')
    .action((question: string) =>
      withMemory(global, async (charts, checkout) => {
        const { hits, notices } = await charts.ask(checkout, question);
        notices.forEach(say);
        print(global, hits, hits.map((hit) => toJson(hit)).join('\n'));
        if (hits.length > 0) return;
        throw new Refusal(
          'No chart answers that here. Once you have the answer, chart it: `turnwise memory chart QUESTION --files A,B`.',
        );
      }),
    );

  memory
    .command('chart')
    .description('remember a question, and the files that answer it')
    .argument('<question>')
    .option('--files <a,b>', 'the files, from the current folder; may be repeated', repeated)
    .option('--file <path>', 'one file, whose name may hold a comma; may be repeated', repeated)
    .option('--details <text>', 'what else is worth knowing')
    .action((question: string, flags: { files?: string[]; file?: string[]; details?: string }, command: Command) => {
      if (!flags.files && !flags.file) command.error("error: required option '--files <a,b>' not specified");
      const listed = (flags.files ?? []).flatMap((list) => list.split(',').map((file) => file.trim()));
      const files = [...listed.filter(Boolean), ...(flags.file ?? [])];
      const author = { by: 'command line', sessionId: process.env.TURNWISE_SESSION ?? null };
      return withMemory(global, async (charts, checkout, cwd) => {
        const chart = await charts.chart(checkout, { question, details: flags.details ?? '', files, cwd, ...author });
        print(global, viewOf(chart), chart.id);
      });
    });

  memory
    .command('unchart')
    .description('remove a chart')
    .argument('<id>', "its id, the key of one version, or a damaged file's name")
    .action((id: string) =>
      withMemory(global, async (charts, checkout) => {
        const damaged = await charts.chartStore.removeDamaged(id);
        if (!damaged) return reportRemoved(global, await charts.unchart(checkout, id));
        print(global, []);
        say(`Removed the damaged file ${damaged}.`);
      }),
    );

  memory
    .command('bust')
    .description('remove every chart that rests on a file or folder')
    .argument('<path>')
    .action((file: string) =>
      withMemory(global, async (charts, checkout, cwd) =>
        reportRemoved(global, await charts.bust(checkout, file, cwd)),
      ),
    );

  memory
    .command('prune')
    .description('remove the charts that match no checkout, no branch, no stash and no unexpired turn')
    .action(() =>
      withMemory(global, async (_, { root }) => {
        const { withEngine } = await import('../common/engine-client');
        reportRemoved(global, await withEngine((api) => api.memory.prune({ folder: root })));
      }),
    );

  memory
    .command('list')
    .description('list the charts, and where each is fresh')
    .action(() =>
      withMemory(global, async (charts, checkout) => {
        const all = (await charts.list(checkout)).map((chart) => ({
          ...chart,
          fresh: chart.freshIn.includes(checkout.root),
        }));
        if (all.length === 0) say('This project has no charts yet.');
        const { table } = await import('../common/table');
        print(
          global,
          all,
          all.length > 0 ? table(['KEY', 'FRESH', 'RECALLS', 'BY', 'QUESTION', 'FILES'], all.map(rowOf)) : '',
        );
      }),
    );

  memory
    .command('model')
    .description('fetch the model that recalls by meaning, check it, and print its folder')
    .action(async () => {
      const { provideModel } = await import('../../features/memory/provide-model');
      const folder = await provideModel(dataFolder(), say);
      print(global, { folder }, folder);
    });

  memory
    .command('context')
    .description('print the note that tells an agent how to use these commands')
    .action(() => print(global, { note: NOTE }, NOTE));

  memory
    .command('import')
    .description("read cap'n hook's .capn/entries")
    .action(() =>
      withMemory(global, async (charts, checkout) => {
        const result = await (await import('../../features/memory/capn')).importEntries(charts, checkout);
        const { imported, stale, known, skipped } = result;
        print(global, result);
        sayDamaged(skipped);
        say(
          `Imported ${count(imported, 'chart')}${stale ? `, ${stale} of them stale here` : ''}.${known ? ` Already known: ${known}.` : ''}`,
        );
        if (imported + known === 0 && skipped.length > 0) throw new Refusal('No entry could be read.');
      }),
    );

  memory
    .command('export')
    .description('write the charts that are fresh here to .capn/entries')
    .action(() =>
      withMemory(global, async ({ chartStore }, checkout) => {
        const result = await (await import('../../features/memory/capn')).exportEntries(chartStore, checkout);
        print(global, result);
        say(`Exported ${count(result.exported, 'chart')} to ${result.folder}.`);
        if (result.removed > 0) say(`Deleted ${count(result.removed, 'file')} there whose chart you have removed.`);
      }),
    );
}

function rowOf({ key, fresh, freshIn, recalls, by, question, files }: ListedChart & { fresh: boolean }) {
  const where = fresh ? 'here' : freshIn.length > 0 ? 'elsewhere' : 'nowhere';
  return [key, where, String(recalls), by, question, oneLine(files.join(', '), 80)];
}
