import type { Diagnosis, Project } from '../../shared/workspace';
import type { DataFolder } from '../base/data-folder';
import { newId } from '../base/names';
import { contains } from '../base/paths';
import { Refusal } from '../base/refusal';
import type { Database } from '../db';
import { asAbsent, UserGit } from '../git';
import { labelOf } from './label';
import { currentBranch, findCheckout, inspectGit, isCheckoutOf } from './repository';

/** The repositories that the user has added. */
export class Projects {
  git: Diagnosis['git'] | null = null;
  readonly #projects = new Map<string, Project>();
  readonly #removed = new Set<string>();

  constructor(
    private readonly data: DataFolder,
    private readonly database: Database,
    private readonly onChange: () => void,
  ) {
    for (const { removedAt, ...row } of database.projects.select()) {
      this.#projects.set(row.id, { ...row, label: row.name, branch: null });
      if (removedAt) this.#removed.add(row.id);
    }
    this.#relabel();
  }

  /** With the removed ones, whose snapshots must still expire. */
  list(): Project[] {
    return [...this.#projects.values()];
  }

  listed(): Project[] {
    return this.list().filter(({ id }) => this.isListed(id));
  }

  isListed(id: string): boolean {
    return !this.#removed.has(id);
  }

  requireListed(id: string): void {
    const { label } = this.get(id);
    if (!this.isListed(id)) throw new Refusal(`${label} was removed from the list. Open its folder again first.`);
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
    this.onChange();
    return this.git;
  }

  async requireGit(): Promise<void> {
    const { problem } = await this.checkGit();
    if (problem) throw new Refusal(problem);
  }

  async add(folder: string): Promise<Project> {
    await this.requireGit();
    const { main, repository, name } = await findCheckout(folder);
    // Which worktree of a bare repository counts as the main one can change, and the project stays the same.
    const existing =
      this.list().find(({ root }) => root === main) ?? this.list().find(({ root }) => isCheckoutOf(root, repository));
    const root = existing?.root ?? main;
    await this.#refuseOwnData(root);
    const branch = await currentBranch(root);
    const row = this.list().find((project) => project.root === root) ?? { id: newId(), name, root };
    if (!this.#projects.has(row.id)) this.database.projects.insert({ ...row, removedAt: null });
    else if (this.#removed.delete(row.id)) this.database.projects.update({ id: row.id }, { removedAt: null });
    return this.#set({ ...row, label: row.name, branch });
  }

  /** Only hides it. Its sessions stay, so their snapshots expire at the usual time and no sooner. */
  remove(id: string): void {
    this.database.projects.update({ id }, { removedAt: Date.now() });
    this.#removed.add(id);
    this.#relabel();
    this.onChange();
  }

  async refreshBranches(): Promise<void> {
    for (const project of this.listed()) {
      const branch = await currentBranch(project.root);
      if (branch !== project.branch) this.#set({ ...project, branch });
    }
  }

  /** Snapshots of such a project would hold themselves, and grow without end. */
  async #refuseOwnData(root: string) {
    const { root: data } = this.data;
    if (!contains(root, data) || (await UserGit.in(root).ignores(data).catch(asAbsent))) return;
    throw new Refusal(`${root} holds Turnwise's data folder. Set TURNWISE_HOME to a folder outside it, or ignore it.`);
  }

  #set(project: Project) {
    this.#projects.set(project.id, project);
    this.#relabel();
    this.onChange();
    return this.get(project.id);
  }

  #relabel() {
    const roots = this.listed().map(({ root }) => root);
    for (const project of this.list())
      this.#projects.set(project.id, { ...project, label: labelOf(project.root, roots) });
  }
}
