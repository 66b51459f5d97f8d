import type { EmbeddingSettings } from '../../../shared/settings';
import { Refusal } from '../../base/refusal';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import type { IndexedFile } from './chart-index';
import type { ChartStore } from './chart-store';
import { embed } from './embeddings';
import type { Match } from './keywords';
import { similarity, Vectors } from './vectors';

const BATCH = 32;
const CANDIDATES = 30;
/** Small models take about 512 tokens. */
const MAX_TEXT = 1000;
/** Of reciprocal rank fusion. It is small, so that a later place scores clearly less than the first. */
const RANK_OFFSET = 10;

/** Sent with each question. An endpoint that cannot tell the two apart would make every chart a hit. */
const CONTROL = 'Seven herons waded past the frozen orchard.';
const SAME = 0.999;

const clip = (text: string) => text.slice(0, MAX_TEXT).toWellFormed();
const textOf = ({ chart }: IndexedFile) => clip(`${chart.question}\n${chart.details}`.trim());

/** Recall by meaning, through the embeddings endpoint that the user named. */
export class SemanticSearch {
  readonly #vectors: Vectors;

  constructor(
    readonly settings: EmbeddingSettings,
    folder: string,
  ) {
    this.#vectors = new Vectors(folder, settings);
  }

  /** Ranks the keyword matches together with the charts that are similar enough. If the endpoint fails, they stand alone. */
  async fuse(
    chartStore: ChartStore,
    question: string,
    keywords: Match[],
  ): Promise<{ matches: Match[]; notices: string[] }> {
    const charts = await chartStore.read((index) => index.charts());
    if (charts.length === 0) return { matches: keywords, notices: [] };
    try {
      return { matches: fuseRanks(question, [keywords, await this.#similar(question, charts)]), notices: [] };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { host } = new URL(this.settings.url);
      const notice = `The embeddings endpoint at ${host} ${error.message}, so only keywords were matched.`;
      return { matches: keywords, notices: [notice] };
    }
  }

  async #similar(question: string, charts: IndexedFile[]): Promise<Match[]> {
    const signal = AbortSignal.timeout(Math.ceil(this.settings.timeoutSeconds * 1000));
    const [asked, control] = (await embed(this.settings, [clip(question), CONTROL], signal)) as [
      Float32Array,
      Float32Array,
    ];
    if (similarity(asked, control) > SAME) throw new Refusal('answered with the same vector for unrelated texts');
    const texts = [...new Set(charts.map(textOf))];
    const vectors = new Map<string, Float32Array | undefined>();
    for (const text of texts) {
      if (sliceIsOver()) await nextSlice();
      vectors.set(text, this.#vectors.get(text, asked.length));
    }
    const missing = texts.filter((text) => !vectors.get(text));
    // Each batch is kept as it comes, so a large memory catches up over several questions.
    for (let start = 0; start < missing.length; start += BATCH) {
      const batch = missing.slice(start, start + BATCH);
      (await embed(this.settings, batch, signal)).forEach((vector, place) => {
        if (vector.length !== asked.length) throw new Refusal('answered with vectors of different sizes');
        this.#vectors.set(batch[place]!, vector);
        vectors.set(batch[place]!, vector);
      });
    }
    if (missing.length > 0) this.#vectors.keepOnly(texts);
    return charts
      .map((one) => ({ ...one, score: similarity(asked, vectors.get(textOf(one))!), coverage: 0 }))
      .filter(({ score }) => score >= this.settings.minSimilarity)
      .sort((a, b) => b.score - a.score || (a.name < b.name ? -1 : 1))
      .slice(0, CANDIDATES)
      .map((one) => ({ ...one, coverage: one.score }));
  }
}

/** The very question keeps its score of 1, and so its first place. Equal scores share a rank. */
function fuseRanks(question: string, rankings: Match[][]): Match[] {
  const fused = new Map<string, Match>();
  for (const ranking of rankings) {
    for (const match of ranking) {
      const rank = ranking.findIndex(({ score }) => score === match.score) + 1;
      const before = fused.get(match.name);
      const score = (before?.score ?? 0) + RANK_OFFSET / (RANK_OFFSET + rank) / rankings.length;
      fused.set(match.name, { ...(before ?? match), score: match.chart.question === question ? 1 : score });
    }
  }
  return [...fused.values()].sort((a, b) => b.score - a.score);
}
