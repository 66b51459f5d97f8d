import { cpus, loadavg } from 'node:os';
import { describeHost, openHost } from '../e2e/app/support/host';
import { Turnwise } from '../e2e/support/turnwise';
import { figure, median } from './figures';
import { pathOf, repository } from './repositories';

const SIZES = [1000, 100_000];
const ROUNDS = 5;

const times = new Map<string, number[]>();

async function measure(files: number) {
  const turnwise = new Turnwise();
  const { url } = await turnwise.serve();
  const { api } = await turnwise.connect();
  const project = await api.projects.add({ folder: repository(files) });
  await api.sessions.create({ projectId: project.id, agent: 'shell', worktree: false });
  const host = await openHost(turnwise.env);
  const { page } = host;
  await page.goto(url);
  const view = (name: string) => page.getByRole('group', { name: 'View' }).getByRole('button', { name });
  const time = async (name: string, act: () => Promise<unknown>, selector: string, text: string) => {
    const began = performance.now();
    await act();
    await page.waitForFunction((wanted) => document.querySelector(wanted.selector)?.textContent.includes(wanted.text), {
      selector,
      text,
    });
    times.set(`${name} ${files}`, [...(times.get(`${name} ${files}`) ?? []), performance.now() - began]);
  };
  const target = pathOf(files - 1, files);
  const query = target.replaceAll('/', '');
  for (let round = 0; round < ROUNDS; round++) {
    await view('Terminal').click();
    // Nothing that the page has kept may help it.
    await page.reload();
    await view('Files').waitFor();
    await time('Show the tree', () => view('Files').click(), '[role=treeitem]', 'a0');
    const goTo = page.getByRole('button', { name: 'Go to file' });
    await time('Open "Go to file"', () => goTo.click(), '[role=option]', '.gitignore');
    const field = page.getByRole('combobox');
    await time('First letter', () => field.fill('f'), '[role=option]', 'file');
    await time('Find a file', () => field.fill(query), '[role=option]', target);
    await page.keyboard.press('Escape');
  }
  await host.close();
  await turnwise.dispose();
}

for (const files of SIZES) await measure(files);
console.log(`${describeHost()}\n${cpus().length} cores, load ${figure(loadavg()[0]!)}. Medians of ${ROUNDS} rounds.\n`);
console.log(`| Step | ${SIZES.map((files) => `${figure(files)} files`).join(' | ')} | Ratio |\n|---|---|---|---|`);
for (const name of new Set([...times.keys()].map((key) => key.replace(/ \d+$/, '')))) {
  const [small = NaN, large = NaN] = SIZES.map((files) => median(times.get(`${name} ${files}`)!));
  console.log(`| ${name} | ${figure(small)} ms | ${figure(large)} ms | ${figure(large / small)}× |`);
}
