import { implement } from '@orpc/server';
import path from 'node:path';
import { stepsContract, type CheckDoubt, type Step, type TurnSteps } from '../../../shared/steps';
import { shortened } from '../../../shared/words';
import { Changes } from '../../base/changes';
import { contains } from '../../base/paths';
import { BoundedOutput } from '../../process';
import { defineFeature, perSession, workingFolder, type Session } from '../../sessions';
import { findDoubts } from './doubts';
import { stepsTable } from './rows';

const MOST_OUTPUT = 8000;
const LONGEST_TEXT = 4000;

/** A file in the session's folder is named as its diff names it. */
function pathIn({ row }: Session, file: string) {
  const whole = path.resolve(workingFolder(row), file);
  return contains(row.cwd, whole) ? path.relative(row.cwd, whole).replaceAll(path.sep, '/') : whole;
}

/** Keeps each turn's commands, edits and subagents. */
export const stepsFeature = defineFeature({
  tables: [stepsTable],
  create({ context, sessions }) {
    const api = implement(stepsContract);
    const table = context.database.table(stepsTable);
    const changesOf = perSession(() => new Changes());
    const checksOf = ({ row }: Session) => context.configs.read(row.projectId).checks;

    function keep(session: Session, turn: number, id: string, step: Step) {
      const output = new BoundedOutput(MOST_OUTPUT);
      output.add(step.output);
      const text = shortened(step.kind === 'edit' ? pathIn(session, step.text) : step.text, LONGEST_TEXT);
      table.put({ sessionId: session.row.id, turn, id }, { ...step, text, output: output.text });
      changesOf(session).announce();
    }

    function stepsOf(session: Session, turn: number): TurnSteps {
      const isOver = session.timeline.turn(turn).outcome !== 'running';
      const fields = ['kind', 'text', 'outcome', 'exitCode', 'output', 'bySubagent'] satisfies (keyof Step)[];
      const steps = table.select({ sessionId: session.row.id, turn }, fields);
      return { steps, doubts: isOver ? findDoubts(steps, checksOf(session)) : [] };
    }

    function doubtsOf(session: Session) {
      const all = table.select({ sessionId: session.row.id }, ['turn', 'kind', 'text', 'outcome']);
      const [checks, byTurn] = [checksOf(session), new Map<number, typeof all>()];
      for (const step of all) (byTurn.get(step.turn) ?? byTurn.set(step.turn, []).get(step.turn)!).push(step);
      const doubts: Record<number, CheckDoubt[]> = {};
      for (const [turn, steps] of byTurn) {
        const found = turn === session.watching?.openTurn ? [] : findDoubts(steps, checks);
        if (found.length > 0) doubts[turn] = found;
      }
      return doubts;
    }

    context.events.on('step', keep);
    context.events.on('turnEnded', (session) => changesOf(session).announce());
    context.events.on('expiring', ({ row }) => table.update({ sessionId: row.id }, { output: '' }));
    context.events.on('turnsCopied', (session, source, turns) => {
      const inherited = table.select({ sessionId: source.row.id }).filter(({ turn }) => turn <= turns);
      context.database.inTransaction(() =>
        inherited.forEach((step) => table.insert({ ...step, sessionId: session.row.id })),
      );
    });

    return {
      routes: {
        steps: {
          get: api.get.handler(({ input }) => stepsOf(sessions.get(input.sessionId), input.n)),
          watch: api.watch.handler(async function* ({ input, signal }) {
            const session = sessions.get(input.sessionId);
            for await (const _ of changesOf(session).watch(signal)) yield stepsOf(session, input.n);
          }),
          doubts: api.doubts.handler(({ input }) => doubtsOf(sessions.get(input.sessionId))),
        },
      },
    };
  },
});
