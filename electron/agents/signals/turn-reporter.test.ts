import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outline, replay, turnsIn } from '../testing';
import { PATIENCE_MS } from './turn-reporter';

const working = (report) => report.status({ state: 'working' });
const rests = (outcome) => (report) => report.status({ state: 'resting', ending: outcome && { outcome } });
const prompt = (text, from) => (report) => report.prompt(text, from);
const ends = (report) => report.finish();

/** Each batch is a time and the calls that an interpreter makes then. */
function play(batches, hasFirstPrompt = false) {
  const timed = batches.map(([at, ...signals]) => ({ at, signals }));
  return replay((report) => (call) => call(report), timed, hasFirstPrompt);
}
const story = (...batches) => outline(play(batches));

test('idle waits for the record of a turn that is already over, lest its files enter the next pre', () => {
  expect(story([0, working], [50, rests()], [900, prompt('a'), ends])).toEqual(['working', 'key: a', 'idle', 'done']);
});

test('work that no record claims ends in idle, and a record that comes later still makes a turn', () => {
  expect(story([0, working], [50, rests()], [PATIENCE_MS.records + 500, prompt('a'), ends]).join()).toBe(
    'working,idle,working,key: a,idle,done',
  );
});

test('a record that comes before the status does not end its turn', () => {
  expect(story([0, rests('interrupted')], [10, prompt('a')], [9000, working]).join()).toBe('idle,working,key: a');
});

test('records alone make whole turns', () => {
  expect(story([0, prompt('a')], [9000, ends])).toEqual(['working', 'key: a', 'idle', 'done']);
});

test('without an end record the status tells the outcome', () => {
  expect(story([0, working, prompt('a')], [50, rests('failed')])).toEqual(['working', 'key: a', 'idle', 'failed']);
});

test('a prompt straight after an interrupt that left no record is a new turn', () => {
  expect(story([0, working, prompt('a')], [50, rests('interrupted')], [90, working], [200, prompt('b')]).join()).toBe(
    'working,key: a,idle,interrupted,working,key: b',
  );
});

test('two turns that were both over before either end was read are one', () => {
  const events = play([
    [0, working, prompt('a')],
    [50, rests(), ends, prompt('b'), ends],
  ]);
  expect(turnsIn(events)).toMatchObject([{ prompt: 'a\n\nb', outcome: 'done' }]);
});

test('a prompt joins a turn that only a subagent keeps open', () => {
  const [hire, dismiss] = [(report) => report.workers.add('x'), (report) => report.workers.delete('x')];
  expect(
    story([0, working, prompt('a'), hire, ends, rests()], [9000, working, prompt('b'), ends, rests()], [9500, dismiss]),
  ).toEqual(['working', 'key: a', 'added: b', 'idle', 'done']);
});

test('an agent with a first prompt is not idle before it has submitted it', () => {
  const batches = [
    [0, rests()],
    [PATIENCE_MS.records + 1000, working, prompt('a')],
  ];
  expect(outline(play(batches, true))).toEqual(['working', 'key: a']);
});

test('whatever the order of signals, turns never overlap and every turn ends once the agent rests', () => {
  const blocked = (report) => report.status({ state: 'blocked', on: 'question' });
  const details = (report) => report.details({ reply: 'r' });
  const calls = [working, blocked, rests(), rests('interrupted'), prompt('a'), prompt('', 'agent'), ends, details];
  const batch = fc.tuple(fc.constantFrom(0, 40, 600, 4000), fc.array(fc.constantFrom(...calls), { maxLength: 3 }));
  fc.assert(
    fc.property(fc.array(batch, { maxLength: 12 }), (random) => {
      let at = 0;
      const batches = [...random, [0, [working, rests()]]].map(([delay, signals]) => [(at += delay), ...signals]);
      const letters = { 'turn-started': '(', 'turn-ended': ')', 'prompt-added': '+', 'turn-details': '+' };
      const events = play(batches);
      expect(events.map(({ type }) => letters[type] ?? '').join('')).toMatch(/^(\(\+*\))*$/);
      expect(events.findLast(({ type }) => !letters[type])).toEqual({ type: 'idle' });
    }),
    { seed: 1, numRuns: 300 },
  );
});
