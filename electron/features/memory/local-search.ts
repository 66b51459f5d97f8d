import { count } from '../../../shared/words';
import { messageOf } from '../../base/refusal';
import type { ChartStore } from './chart-store';
import type { Checkout } from './checkout';
import type { Match } from './keywords';
import type { ModelHost } from './model-host';
import type { Meaning } from './recall';

/** Recall by meaning, through the model in the folder `model`. */
export const localSearch = (host: ModelHost, model: string, checkout: Checkout): Meaning => ({
  async fuse(chartStore: ChartStore, question: string, keywords: Match[]) {
    const alone = (notice?: string) => ({ matches: keywords, notices: notice ? [notice] : [] });
    // The very question needs no model, and neither does an empty memory.
    if (keywords[0]?.chart.question === question || (await chartStore.read((index) => index.size().charts)) === 0)
      return alone();
    const neighbours = await host.nearest(chartStore.folder, model, question, checkout).catch(messageOf);
    if (typeof neighbours === 'string') return alone(`Only keywords were matched. ${neighbours}`);
    if (neighbours.unread > 0)
      return alone(`Only keywords were matched, since the model has yet to read ${count(neighbours.unread, 'chart')}.`);
    const { fuse } = await import('./meaning');
    return { ...(await chartStore.read((index) => fuse(index, question, keywords, neighbours))), notices: [] };
  },
});
