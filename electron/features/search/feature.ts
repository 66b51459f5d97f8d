import { implement } from '@orpc/server';
import { searchContract } from '../../../shared/search';
import { defineFeature } from '../../sessions';
import { Search } from './search';

/** Searches the prompts, replies, paths and names of all sessions. */
export const searchFeature = defineFeature({
  create(core) {
    const api = implement(searchContract);
    const search = new Search(core);
    core.context.events.on('deleting', ({ row }) => search.forget(row.id));
    return {
      routes: {
        search: { find: api.find.handler(({ input, signal }) => search.find(input.text, input.most, signal)) },
      },
      close: () => search.close(),
    };
  },
});
