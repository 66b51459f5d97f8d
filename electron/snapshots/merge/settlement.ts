import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import type {
  Conflict,
  ConflictedFile,
  FileVersion,
  MergedPlace,
  Resolutions,
  Source,
} from '../../../shared/snapshots';
import { syntaxGuard, type TextMerge } from './text-merge';

/** How the user wants conflicts settled. */
export interface Choices {
  resolutions?: Resolutions;
  /** For each conflict that has no resolution. */
  side?: 'current' | 'restored';
  withTexts?: boolean;
}

/** Applies the user's choices to the conflicts of one merge, and collects what a client is to hear of them. */
export class Settlement {
  readonly open: Conflict[] = [];
  readonly texts: ConflictedFile[] = [];
  readonly places: MergedPlace[] = [];
  readonly brokenSyntax: string[] = [];

  constructor(
    private readonly root: string,
    private readonly choices: Choices,
  ) {}

  /** The version that is to stand, of a file that cannot be merged. */
  file(
    path: string,
    sides: Record<'current' | 'restored', FileVersion | null>,
    by: Source[],
    laterLines: number,
  ): FileVersion | null {
    const id = this.idOf(path, sides);
    const side = this.choices.resolutions?.[id] ?? this.choices.side;
    if (typeof side !== 'string') {
      this.open.push({ kind: 'file', id, path, by, ...sides });
      return sides.current;
    }
    const [how, laterLinesLost] = side === 'current' ? (['kept', 0] as const) : (['taken-out', laterLines] as const);
    this.places.push({ path, line: 0, how, by, diff: '', laterLinesLost });
    return sides[side];
  }

  /** The content that is to stand. `versions` are those that were merged. */
  async text(path: string, versions: object, merge: TextMerge): Promise<Buffer> {
    const { resolutions = {}, side, withTexts } = this.choices;
    const fileId = this.idOf(path, versions);
    const conflicts = merge.conflicts.map((cells) => ({ cells, id: this.idOf(fileId, cells[0]!.index) }));
    const [whole, result] = [resolutions[fileId], [...merge.current]];
    const settled = async (content: Buffer) => {
      if (conflicts.length > 0 && (await syntaxGuard({ path, byGit: false }, merge.cells)(content)))
        this.brokenSyntax.push(path);
      return content;
    };
    if (typeof whole === 'object') {
      this.places.push(merge.rewrittenAs(whole.text));
      return settled(Buffer.from(whole.text));
    }

    const places = merge.finerRuns.map((run) => merge.place(run, 'merged', result));
    const before = this.open.length;
    for (const { cells, id } of conflicts) {
      const chosen = resolutions[id] ?? side;
      if (!chosen) {
        this.open.push({ kind: 'lines', id, path, by: merge.laterSources(cells), ...merge.describe(cells) });
        continue;
      }
      for (const { index } of cells) result[index] = typeof chosen === 'string' ? merge[chosen][index] : undefined;
      if (typeof chosen === 'object') result[cells[0]!.index] = merge.asLines(cells, chosen.text);
      places.push(
        merge.place(cells, chosen === 'current' ? 'kept' : chosen === 'restored' ? 'taken-out' : 'written', result),
      );
    }
    for (const place of places.sort((a, b) => a.line - b.line)) this.places.push(place);
    if (this.open.length === before) return settled(merge.content(result));

    if (withTexts && [merge.current, merge.restored].every((texts) => isUtf8(merge.content(texts)))) {
      const parts: ConflictedFile['parts'] = merge.bom ? [{ text: '\ufeff', by: null }] : [];
      let at = 0;
      for (const { cells, id } of conflicts.filter((one) => !resolutions[one.id])) {
        const [current, restored] = [merge.authored(cells, merge.current), merge.authored(cells, merge.restored)];
        parts.push(...merge.authored(merge.cells.slice(at, cells[0]!.index), result), {
          conflict: id,
          current,
          restored,
        });
        at = cells.at(-1)!.index + 1;
      }
      this.texts.push({ id: fileId, path, parts: [...parts, ...merge.authored(merge.cells.slice(at), result)] });
    }
    return merge.content(result);
  }

  /** The id holds the content, so a choice made before the file changed again applies to nothing. */
  private idOf(...content: unknown[]): string {
    return createHash('sha1')
      .update(JSON.stringify([this.root, content]))
      .digest('hex');
  }
}
