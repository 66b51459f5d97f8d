import path from 'node:path';
import { expect, test } from 'vitest';
import { git, readFiles, writeFiles } from '../support/repository';
import { newWorld } from '../support/world';
import { Killer, seededRandom, type Operation } from './killer';
import { expectSoundRepository, expectWhole, mutate, SessionModel } from './model';

const SEED = Number(process.env.TURNWISE_SEED ?? 1);
const KILLS_OF_EACH_KIND = Number(process.env.TURNWISE_KILLS ?? 100) / 4;

/** The kinds of work, each with the operations that take turns at it. */
const KINDS = {
  turns: ['turn'],
  restores: ['restore'],
  landing: ['landing', 'update', 'landing', 'undone landing', 'landing'],
  expiry: ['expiry'],
};

/** An operation, and the check of what a kill left of it, which names the outcome. */
type Round = Operation & { settle(): Promise<string> };

test(`an engine killed during turns, restores, landing and expiry loses nothing (seed ${SEED})`, async () => {
  const random = seededRandom(SEED);
  const turnwise = newWorld();
  let landed = mutate({}, random);
  const repository = turnwise.repository(landed);
  git(repository, 'config', 'user.name', 'Test');
  git(repository, 'config', 'user.email', 'test@example.com');
  const engine = new Killer(turnwise, random);
  await engine.start();
  const { id: projectId } = await engine.api.projects.add({ folder: repository });
  const store = turnwise.data.store(projectId);
  const mainBranch = path.join(repository, '.git/refs/heads/main');

  const open = async (project = projectId) => {
    const { id, cwd } = await engine.api.sessions.create({ projectId: project, agent: 'shell' });
    const model = new SessionModel(id, cwd, turnwise.data.store(project), readFiles(cwd));
    await model.turn(engine.api, mutate(model.files, random));
    return model;
  };
  const isExpired = async ({ id }: SessionModel) =>
    (await engine.api.sessions.list()).find((one) => one.id === id)!.expired;

  // None of these is ever due: one is open, one pinned, and one in another project.
  const other = await engine.api.projects.add({ folder: turnwise.repository(landed, 'other') });
  const bystanders = [await open(), await open(), await open(other.id)];
  await engine.api.sessions.pin({ sessionId: bystanders[1].id, pinned: true });
  for (const { id } of bystanders.slice(1)) await engine.api.sessions.close({ sessionId: id });
  let session = await open();

  const rounds: Record<string, () => Promise<Round>> = {
    async turn() {
      const sessionId = session.id;
      const [before, after] = [session.files, mutate(session.files, random)];
      let answer;
      return {
        writesIn: path.join(store, 'refs', 'turns', sessionId),
        async run() {
          await engine.api.turns.start({ sessionId, prompt: 'Cut short' });
          session.write(after);
          answer = await engine.api.turns.end({ sessionId });
        },
        async settle() {
          const turn = (await engine.api.turns.list({ sessionId }))[session.turns.length];
          if (session.files === after) session.accept(answer ?? turn, before, after);
          else if (turn?.pre) session.accept(turn, before, before);
          else if (turn) session.turns.push(turn);
          expect(turn?.outcome).not.toBe('running');
          return turn?.outcome ?? 'not begun';
        },
      };
    },

    async restore() {
      const sessionId = session.id;
      const before = session.files;
      const turn = await session.turn(engine.api, mutate(before, random));
      const undo = () => engine.api.snapshots.restore({ sessionId, request: { kind: 'undo', turn: turn.n } });
      let answered = false;
      return {
        writesIn: session.cwd,
        run: () => undo().then(() => (answered = true)),
        async settle() {
          const { undone } = (await engine.api.turns.list({ sessionId })).at(-1)!;
          expect(undone || !answered).toBe(true);
          expect(readFiles(session.cwd)).toEqual(undone ? before : session.files);
          expect(undone || (await undo()).status === 'done').toBe(true);
          [session.files, turn.undone] = [before, true];
          return undone ? 'applied' : 'rolled back';
        },
      };
    },

    async landing() {
      const sessionId = session.id;
      await session.turn(engine.api, mutate(session.files, random));
      const tip = git(repository, 'rev-parse', 'main');
      const earlier = await engine.api.landing.list({ sessionId });
      const mode = (['squash', 'merge', 'commits'] as const)[Math.floor(random() * 3)];
      const land = () => engine.api.landing.land({ sessionId, mode });
      let answer;
      return {
        writesIn: repository,
        decidedBy: mainBranch,
        run: async () => (answer = await land()),
        async settle() {
          const moved = git(repository, 'rev-parse', 'main') !== tip;
          expect(!answer || (answer.status === 'done' && moved)).toBe(true);
          expectSoundRepository(repository, moved ? session.files : landed);
          expect(await engine.api.landing.list({ sessionId })).toHaveLength(earlier.length + Number(moved));
          expect(await land()).toMatchObject({ status: moved ? 'nothing' : 'done' });
          landed = session.files;
          expectSoundRepository(repository, landed);
          return moved ? 'landed' : 'rolled back';
        },
      };
    },

    async 'undone landing'() {
      const sessionId = session.id;
      await session.turn(engine.api, mutate(session.files, random));
      expect(await engine.api.landing.land({ sessionId })).toMatchObject({ status: 'done' });
      const undo = () => engine.api.landing.undo({ sessionId });
      let answered = false;
      return {
        writesIn: repository,
        decidedBy: mainBranch,
        run: () => undo().then(() => (answered = true)),
        async settle() {
          const { undone } = (await engine.api.landing.list({ sessionId })).at(-1)!;
          expect(undone || !answered).toBe(true);
          expectSoundRepository(repository, undone ? landed : session.files);
          expect(undone || (await undo()).status === 'done').toBe(true);
          return undone ? 'applied' : 'rolled back';
        },
      };
    },

    async update() {
      const sessionId = session.id;
      const theirs = Object.fromEntries(
        Object.entries(mutate({}, random)).map(([name, text]) => [`their-${name}`, text]),
      );
      writeFiles(repository, theirs);
      git(repository, 'add', '--all');
      git(repository, 'commit', '--message=Work of others');
      landed = { ...landed, ...theirs };
      const tip = git(session.cwd, 'rev-parse', 'HEAD');
      const update = () => engine.api.landing.update({ sessionId });
      let answered = false;
      return {
        writesIn: session.cwd,
        run: () => update().then(() => (answered = true)),
        async settle() {
          const moved = git(session.cwd, 'rev-parse', 'HEAD') !== tip;
          const after = { ...session.files, ...theirs };
          expect(moved || !answered).toBe(true);
          expect(readFiles(session.cwd)).toEqual(moved ? after : session.files);
          expectSoundRepository(repository, landed);
          expect(await update()).toMatchObject({ status: moved ? 'nothing' : 'done' });
          expect(git(session.cwd, '--no-optional-locks', 'status', '--porcelain')).toBe('');
          session.files = after;
          return moved ? 'applied' : 'rolled back';
        },
      };
    },

    async expiry() {
      const due = session;
      await engine.api.sessions.close({ sessionId: due.id });
      session = await open();
      return {
        writesIn: path.join(store, 'refs', 'turns', due.id, '001'),
        run: () => engine.api.snapshots.sweep({ early: projectId }),
        async settle() {
          const expired = await isExpired(due);
          if (!expired) await expectWhole(engine.api, due);
          await engine.api.snapshots.sweep(expired ? {} : { early: projectId });
          expect([await isExpired(due), due.refs()]).toEqual([true, []]);
          expect(readFiles(due.cwd)).toEqual(due.files);
          return expired ? 'expired' : 'kept';
        },
      };
    },
  };

  const kills = Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, 0]));
  const outcomes: Record<string, number> = {};
  const wanting = () => Object.keys(kills).filter((kind) => kills[kind] < KILLS_OF_EACH_KIND);
  for (let n = 0; wanting().length > 0 && n < KILLS_OF_EACH_KIND * 16; n++) {
    const kind = wanting()[Math.floor(random() * wanting().length)];
    const name = KINDS[kind][kills[kind] % KINDS[kind].length];
    const round = await rounds[name]();
    const { inFlight, withChildren } = await engine.killDuring(name, round);
    try {
      const left = await round.settle();
      const outcome = `${name}: ${inFlight ? left : 'already answered'}`;
      outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
      if (inFlight) kills[kind]++;
      for (const one of [session, ...bystanders]) await expectWhole(engine.api, one);
      expect(await Promise.all([session, ...bystanders].map(isExpired))).not.toContain(true);
      engine.whilePaused(() => git(store, 'fsck', '--no-dangling'));
      expect((await engine.api.engine.doctor()).problems).toEqual([]);
    } catch (error) {
      console.error(`Round ${n}, ${name}, ${withChildren ? 'with' : 'without'} the engine's children`);
      throw error;
    }
  }
  console.log(kills, Object.fromEntries(Object.entries(outcomes).sort(([a], [b]) => a.localeCompare(b))));
  for (const count of Object.values(kills)) expect(count).toBeGreaterThanOrEqual(KILLS_OF_EACH_KIND);
});
