import type { Source } from '../../../shared/snapshots';
import { toText } from '../../base/byte-paths';
import { pathsOverlap } from '../../base/paths';
import { listOtherChanges } from '../diff/other-changes';
import { FolderHistory, sameSource, type History, type Span } from '../history/history';
import { findPresence, type Presence } from '../history/presence';
import { prefixOf, readExtras } from '../objects/bundle';
import { readSnapshot, type Snapshot } from '../objects/snapshot';
import { droppedRefHazard } from './dropped-refs';
import { moveInExtra, moveInMain } from './folders';
import { onlyCopyHazard } from './only-copy';
import type { PlanContext } from './plan';
import type { RestoreMove } from './restore';
import { planMove, type Stage } from './stages';

/** One folder of a session. */
interface Part {
  context: PlanContext;
  prefix: string;
  history: FolderHistory;
}

/** How far a list of moves has come. */
type Attempt = { now: Snapshot[]; stages: [Part, Stage][] } | { files: string[]; by: Source[]; move: RestoreMove };

/** Tries restores on snapshots alone, without reading or locking a folder. */
export class Rehearsal {
  /** By the moves so far. Lists that are tried one after another mostly begin alike. */
  private readonly attempts = new Map<string, Attempt>();

  private constructor(
    private readonly parts: Part[],
    private readonly start: Snapshot[],
  ) {}

  static async at(context: PlanContext, history: History, now: string): Promise<Rehearsal> {
    const { objects } = context;
    const roots = [[context.root, now] as const, ...(await readExtras(objects, now))];
    const parts = roots.map(([root, part], index) => ({
      context: { ...context, root },
      prefix: index > 0 ? prefixOf(root) : '',
      history: new FolderHistory(objects, { root, isExtra: index > 0 }, history, part),
    }));
    return new Rehearsal(parts, await Promise.all(roots.map(([, part]) => readSnapshot(objects, part))));
  }

  async attempt(moves: RestoreMove[]): Promise<Attempt> {
    let attempt: Attempt = { now: this.start, stages: [] };
    let key = '';
    for (const move of moves) {
      if ('files' in attempt) break;
      key += JSON.stringify([move.pre, move.post, move.by, move.file, move.hunk]);
      attempt = this.attempts.get(key) ?? (await this.advance(attempt.now, move));
      this.attempts.set(key, attempt);
    }
    return attempt;
  }

  async changesAnything(stages: [Part, Stage][]): Promise<boolean> {
    for (const [{ context }, { reversal, plan }] of stages) {
      if (plan.steps.length > 0) return true;
      if ((await listOtherChanges(context.objects, context.permissions, [reversal.now, plan.result])).length > 0)
        return true;
    }
    return false;
  }

  /** Why one move would be refused for destroying an only copy. */
  async onlyCopy(stages: [Part, Stage][]): Promise<string | undefined> {
    for (const [{ context }, { move, reversal, plan }] of stages) {
      const hazard =
        (await onlyCopyHazard(context, reversal, plan.steps, move)) ??
        (await droppedRefHazard(context, { ...reversal, between: [] }, plan.steps, move));
      if (hazard) return hazard;
    }
    return undefined;
  }

  /** How much of each turn the files hold. A turn that is missing has nothing taken out, unless it was `asked` for. */
  async presence(asked: Set<number>): Promise<Map<number, Presence>> {
    const all = new Map<number, Presence>();
    // A turn that is partly gone from one folder may be wholly present in another.
    for (let count = -1; count < all.size;) {
      count = this.parts.length > 1 ? all.size : Infinity;
      for (const { context, history, prefix } of this.parts) {
        for (const [n, { fates, goneIn }] of await findPresence(
          context.objects,
          history,
          new Set([...asked, ...all.keys()]),
        )) {
          const known = all.get(n);
          all.set(n, {
            fates: new Set([...(known?.fates ?? []), ...fates]),
            goneIn: new Set([...(known?.goneIn ?? []), ...[...goneIn].map((path) => prefix + path)]),
          });
        }
      }
    }
    return all;
  }

  /** Who has changed any of these files, under whatever name. */
  async touching(files: string[]): Promise<Source[]> {
    const sources: Source[] = [];
    for (const { prefix, history } of this.parts) {
      const steps = await history.steps();
      const related = (name: string) => files.some((file) => pathsOverlap(file, name));
      for (const file of await history.files()) {
        if (file.some(({ path }) => related(prefix + path)))
          for (const { step } of file.slice(1)) sources.push(steps[step]!.by);
      }
    }
    return sources;
  }

  /** In the main folder. */
  ownStart(span: Omit<Span, 'by'>) {
    return this.parts[0]!.history.ownStart(span);
  }

  /** The moves that take out all that a source did in a span. */
  async movesFor(span: Span, source: Source): Promise<RestoreMove[]> {
    if (source.kind !== 'incoming') return sameSource(span.by, source) ? [span] : [];
    const cameIn = span.by.kind !== 'restore' && span.by.n === source.n && (await this.ownStart(span));
    return cameIn ? [{ pre: span.pre, post: cameIn.pre, by: source }] : [];
  }

  private async advance(before: Snapshot[], move: RestoreMove): Promise<Attempt> {
    const roots = this.parts.slice(1).map(({ context }) => context.root);
    const [now, stages, files, by] = [[...before], [] as [Part, Stage][], [] as string[], [] as Source[]];
    for (const [index, part] of this.parts.entries()) {
      const { context, history, prefix } = part;
      const own = prefix ? await moveInExtra(context.objects, move, context.root) : moveInMain(move, roots);
      const stage = own && (await planMove(context, history, own, before[index]!));
      if (!stage) continue;
      if ('plan' in stage) {
        now[index] = stage.plan.result;
        stages.push([part, stage]);
        continue;
      }
      for (const path of stage.unmerged) files.push(prefix + toText(path));
      for (const conflict of stage.conflicts ?? []) by.push(...conflict.by);
    }
    return files.length > 0 ? { files, by, move } : { now, stages };
  }
}
