import path from 'node:path';
import type { Diagnosis, Project } from '../../shared/workspace';
import { contains } from '../paths';
import { Refusal } from '../refusal';
import type { Context } from './context';
import { newId } from './names';
import { currentBranch, findCheckout, gitOrNull, inspectGit } from './repository';

/** The repositories that the user has added. */
export class Projects {
  git: Diagnosis['git'] | null = null;
  readonly #projects: Map<string, Project>;

  constructor(private readonly context: Context) {
    this.#projects = new Map(context.database.projects.select().map((row) => [row.id, { ...row, branch: null }]));
  }

  list(): Project[] {
    return [...this.#projects.values()];
  }

  get(id: string): Project {
    const project = this.#projects.get(id);
    if (!project) throw new Refusal('There is no such project.');
    return project;
  }

  /** Checked again for as long as there is a problem, so that updating git needs no restart. */
  async checkGit(): Promise<Diagnosis['git']> {
    if (this.git && !this.git.problem) return this.git;
    this.git = await inspectGit();
    this.context.changes.announce();
    return this.git;
  }

  async requireGit(): Promise<void> {
    const { problem } = await this.checkGit();
    if (problem) throw new Refusal(problem);
  }

  async add(folder: string): Promise<Project> {
    await this.requireGit();
    const { main: root } = await findCheckout(folder);
    await this.#refuseOwnData(root);
    const branch = await currentBranch(root);
    const known = this.list().find((project) => project.root === root);
    const row = known ?? { id: newId(), name: path.basename(root), root };
    if (!known) this.context.database.projects.insert(row);
    return this.#set({ ...row, branch });
  }

  async refreshBranches(): Promise<void> {
    for (const project of this.list()) {
      const branch = await currentBranch(project.root);
      if (branch !== project.branch) this.#set({ ...project, branch });
    }
  }

  /** Snapshots of such a project would hold themselves, and grow without end. */
  async #refuseOwnData(root: string) {
    const { root: data } = this.context.data;
    if (!contains(root, data) || (await gitOrNull(root, 'check-ignore', '--', data))) return;
    throw new Refusal(`${root} holds Turnwise's data folder. Set TURNWISE_HOME to a folder outside it, or ignore it.`);
  }

  #set(project: Project) {
    this.#projects.set(project.id, project);
    this.context.changes.announce();
    return project;
  }
}
