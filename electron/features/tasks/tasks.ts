import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { setAsideNote } from '../../../shared/closing';
import type { Caller } from '../../../shared/environment';
import type { AgentChoice } from '../../../shared/settings';
import type { Attempt, Comparison, KeepResult, NewTask } from '../../../shared/tasks';
import { nameFromPrompt, newId, unusedName } from '../../base/names';
import { messageOf, Refusal } from '../../base/refusal';
import { closeSession, createSession, findStart, perEngine, type Core, type Session } from '../../sessions';
import { trustedChecks } from '../checks';
import { describeWork, NO_WORK } from './attempt';
import { tasksTable, type Retried, type TaskRow } from './rows';

const WATCH_EVERY_MS = 200;

type Contender = AgentChoice & { agent: string };
type MakeSession = (attempt: Contender, name: string, id: string) => Promise<unknown>;

/** One prompt for several agents, whose sessions are alternatives to each other. */
class Tasks {
  /** Tasks whose agents are still starting. */
  readonly #starting = new Map<string, Promise<unknown>>();
  /** By session, the ids of its tasks, oldest first. */
  readonly #memberships = new Map<string, string[]>();

  constructor(private readonly core: Core) {
    const tasks = core.context.database.table(tasksTable);
    for (const task of tasks.select({}, ['id', 'members'])) this.#enrol(task);
    core.context.events.on('deleting', ({ row }) => {
      for (const id of this.#memberships.get(row.id) ?? []) {
        const members = this.#get(id).members.map((member) =>
          member.sessionId === row.id ? { ...member, error: 'Its session was deleted.' } : member,
        );
        tasks.update({ id }, { members });
      }
    });
  }

  /** The task that a session joined last. */
  idOf({ row }: Session): string | null {
    return this.#memberships.get(row.id)?.at(-1) ?? null;
  }

  /** Returns the task's id at once. Its agents go on starting, each whatever becomes of the others. */
  async start({ agents, choices, name: given, ...request }: NewTask, caller: Caller | null): Promise<string> {
    const { projectId, prompt } = request;
    const start = await findStart(this.core.projects, request);
    // Without checks to ask for, every agent would fail for the same reason.
    if (request.verify) trustedChecks(this.core.context, projectId);

    const task = { projectId, name: given ?? nameFromPrompt(prompt) ?? 'Task', prompt, baseCommit: start.baseCommit };
    const attempts = agents.map((agent) => ({ ...choices[agent], agent }));
    return this.#start(task, [], attempts, (attempt, name, id) => {
      const session = { ...request, ...attempt, name, worktree: true, args: [], addDirs: [] };
      return createSession(this.core, session, caller, { id, start });
    });
  }

  /** The same for new attempts at what a session has tried already. That session moves to the new task. */
  startBeside(
    original: Session,
    turn: Omit<Retried, 'isOriginal'>,
    prompt: string,
    attempts: Contender[],
    make: MakeSession,
  ): string {
    const { id: sessionId, projectId, agent, baseCommit } = original.row;
    const task = { projectId, name: nameFromPrompt(prompt) ?? 'Task', prompt, baseCommit };
    const member = { agent, label: 'Original', sessionId, error: null, retried: { ...turn, isOriginal: true } };
    const taskId = this.#start(task, [member], attempts, make, { ...turn, isOriginal: false });
    original.announce();
    return taskId;
  }

  #start(
    task: Omit<TaskRow, 'id' | 'createdAt' | 'members'>,
    present: TaskRow['members'],
    attempts: Contender[],
    make: MakeSession,
    retried?: Retried,
  ) {
    const members = [...present];
    for (const { agent } of attempts) {
      const shortName = this.core.context.agents.agents?.find(({ id }) => id === agent)?.shortName ?? agent;
      const taken = members.map(({ label }) => label);
      members.push({ agent, label: unusedName(shortName, taken), sessionId: newId(), error: null, retried });
    }
    const [id, tasks] = [newId(), this.core.context.database.table(tasksTable)];
    tasks.insert({ ...task, id, createdAt: Date.now(), members });
    this.#enrol({ id, members });

    const starts = members.slice(present.length).map(async (member, index) => {
      try {
        await make(attempts[index]!, `${member.label}: ${task.name}`, member.sessionId);
      } catch (error) {
        member.error = messageOf(error);
        if (!this.core.sessions.stopping) tasks.update({ id }, { members });
        this.core.context.changes.announce('workspace');
      }
    });
    this.#starting.set(
      id,
      Promise.allSettled(starts).then(() => this.#starting.delete(id)),
    );
    return id;
  }

  async started(taskId: string): Promise<void> {
    await this.#starting.get(taskId);
  }

  async compare(taskId: string): Promise<Comparison> {
    const { members, ...task } = this.#get(taskId);
    const attempts = members.map(async ({ retried, ...member }): Promise<Attempt> => {
      const session = this.#sessionOf(member);
      if (session)
        return { ...member, ...(await describeWork(session, retried)), session: this.core.describe(session) };
      const cutShort = this.#starting.has(taskId) ? null : 'Turnwise stopped before it had started.';
      return { ...member, ...NO_WORK, session: null, error: member.error ?? cutShort };
    });
    return { ...task, attempts: await Promise.all(attempts) };
  }

  async *watch(taskId: string, signal?: AbortSignal): AsyncGenerator<Comparison> {
    let last: Comparison | undefined;
    for await (const _ of this.core.context.changes.watch(signal)) {
      if (this.core.sessions.stopping) return;
      const comparison = await this.compare(taskId);
      if (!isDeepStrictEqual(comparison, last)) yield (last = comparison);
      await delay(WATCH_EVERY_MS);
    }
  }

  /** Closes the task's other sessions. A worktree that holds something that no commit can, stays. */
  async keep(kept: Session, removeWorktrees: boolean): Promise<KeepResult> {
    const taskId = this.idOf(kept);
    if (!taskId) throw new Refusal(`"${kept.row.name}" is not one of several agents on a task.`);
    kept.requireOpen();
    const { members } = this.#get(taskId);
    if (this.#starting.has(taskId) && members.some((member) => !member.error && !this.#sessionOf(member))) {
      throw new Refusal('Some of the agents are still starting. Let them start first.');
    }

    const result: KeepResult = { closed: [], notes: [], problems: [] };
    for (const other of members.flatMap((member) => this.#sessionOf(member) ?? [])) {
      if (other === kept || other.state === 'closed') continue;
      try {
        const note = await this.#close(other, removeWorktrees);
        if (note) result.notes.push(`"${other.row.name}" was closed. ${note}`);
        result.closed.push(other.row.id);
      } catch (error) {
        result.problems.push(`"${other.row.name}" was not closed. ${messageOf(error)}`);
      }
    }
    return result;
  }

  /** Returns why the worktree had to stay, or what was set aside from it. */
  async #close(session: Session, removeWorktree: boolean): Promise<string | null> {
    let obstacle = null;
    if (removeWorktree) {
      try {
        const result = await closeSession(this.core.sessions, session, { removeWorktree, force: false });
        if (result.status === 'closed')
          return [...result.warnings, ...(result.setAside.length > 0 ? [setAsideNote(result.setAside)] : [])].join(' ');
        const more = result.losses.length > 1 ? ` and ${result.losses.length - 1} more` : '';
        obstacle = `The worktree was kept, because no commit can hold ${result.losses[0]?.path}${more}.`;
      } catch (error) {
        obstacle = messageOf(error);
      }
    }
    await closeSession(this.core.sessions, session, { removeWorktree: false, force: false });
    return obstacle;
  }

  #enrol({ id, members }: Pick<TaskRow, 'id' | 'members'>) {
    for (const { sessionId } of members)
      this.#memberships.set(sessionId, [...(this.#memberships.get(sessionId) ?? []), id]);
  }

  #get(id: string): TaskRow {
    const [task] = this.core.context.database.table(tasksTable).select({ id });
    if (!task) throw new Refusal(`There is no task "${id}".`);
    return task;
  }

  #sessionOf({ sessionId }: { sessionId: string }): Session | undefined {
    return this.core.sessions.find(sessionId);
  }
}

export const tasksOf = perEngine((core) => new Tasks(core));
