import path from 'node:path';
import { otherCommands, type ProjectConfig } from '../../shared/checks';
import { stampOf } from '../base/paths';
import { Refusal } from '../base/refusal';
import type { Database } from '../db';
import { addToConfig, CONFIG_NAME, readConfigFile, type Additions } from './config-file';

const commandsOf = (config: ProjectConfig) => [...otherCommands(config), ...config.checks].map(({ run }) => run);

/** Each project's `.turnwise.json`, read from its main checkout alone, and the user's trust in it. */
export class Configs {
  readonly #cache = new Map<string, { stamp: string; config: ProjectConfig }>();

  constructor(
    private readonly database: Database,
    private readonly onTrustChange: (projectId: string, kind: 'trusted' | 'trust-lost', text: string) => void,
    private readonly onChange: () => void,
  ) {}

  /** As last read, for display. */
  cached(projectId: string): ProjectConfig {
    return this.#cache.get(projectId)?.config ?? this.read(projectId);
  }

  read(projectId: string): ProjectConfig {
    const cached = this.#cache.get(projectId);
    const file = cached?.config.file ?? path.join(this.#rootOf(projectId), CONFIG_NAME);
    const stamp = stampOf(file);
    if (cached?.stamp === stamp) return cached.config;
    const config = this.#withTrust(projectId, readConfigFile(file));
    this.#cache.set(projectId, { stamp, config });
    this.onChange();
    return config;
  }

  refresh(): void {
    for (const projectId of this.#cache.keys()) this.read(projectId);
  }

  trust(projectId: string, fingerprint: string): ProjectConfig {
    const config = this.#readSound(projectId);
    const trustedBefore = this.database.trust.select({ projectId }).length > 0;
    if (config.status === 'absent' && !trustedBefore) throw new Refusal(`There is no ${config.file} to trust.`);
    if (config.fingerprint !== fingerprint) throw new Refusal(`${config.file} has changed. Read its commands again.`);
    return this.#record(projectId, config);
  }

  /** The user has seen the additions, so they are trusted, unless the file also holds commands that are not. */
  add(projectId: string, { checks = [], ...others }: Additions): ProjectConfig {
    const before = this.#readSound(projectId);
    const fresh = checks.filter(({ name }) => !before.checks.some((other) => other.name === name));
    addToConfig(before.file, { ...others, checks: fresh });
    const written = readConfigFile(before.file);
    return before.status === 'untrusted' ? this.read(projectId) : this.#record(projectId, written);
  }

  #record(projectId: string, { fingerprint, checks }: ProjectConfig) {
    if (this.database.trust.select({ projectId, fingerprint }).length === 0) {
      this.database.trust.put({ projectId }, { fingerprint, hadChecks: checks.length > 0, holds: false });
      this.#cache.delete(projectId);
    }
    return this.read(projectId);
  }

  #readSound(projectId: string) {
    const config = this.read(projectId);
    if (config.problem) throw new Refusal(config.problem);
    return config;
  }

  #rootOf(id: string) {
    const [project] = this.database.projects.select({ id });
    if (!project) throw new Refusal('There is no such project.');
    return project.root;
  }

  /** Also reports each gain or loss of trust. */
  #withTrust(projectId: string, config: ProjectConfig): ProjectConfig {
    const [trust] = this.database.trust.select({ projectId });
    const holds = trust?.fingerprint === config.fingerprint && !config.problem;
    if (trust && trust.holds !== holds) {
      this.database.trust.update({ projectId }, { holds });
      const commands = commandsOf(config).join(', ') || 'no commands';
      const fate = config.status === 'absent' ? 'was removed' : 'changed';
      if (holds) this.onTrustChange(projectId, 'trusted', `Trusted ${CONFIG_NAME}: ${commands}`);
      else this.onTrustChange(projectId, 'trust-lost', `${CONFIG_NAME} ${fate}, and no check runs`);
    }
    return config.status === 'untrusted' && (holds || commandsOf(config).length === 0)
      ? { ...config, status: 'trusted' }
      : config;
  }
}
