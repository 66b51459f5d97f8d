import { implement } from '@orpc/server';
import { typedTextContract } from '../../../shared/typed-text';
import { defineFeature } from '../../sessions';
import { asUnsent } from './contents';
import { typedTextsTable } from './rows';
import { TypedTexts } from './typed-texts';

/** Keeps what the user has typed and not yet sent. A page's own storage would go with its tab, or with the engine's port. */
export const typedTextFeature = defineFeature({
  tables: [typedTextsTable],
  create({ context: { database, events } }) {
    const api = implement(typedTextContract);
    const texts = new TypedTexts(database.table(typedTextsTable));
    events.on('listingUnsent', ({ row }, found) =>
      found.push(...texts.of(row.id).flatMap((one) => asUnsent(one) ?? [])),
    );
    events.on('discardingUnsent', ({ row }) => texts.forget(row.id));
    return {
      routes: {
        typedText: {
          keep: api.keep.handler(({ input: { value, ...id } }) => texts.keep(id, value)),
          release: api.release.handler(({ input }) => texts.release(input)),
          watch: api.watch.handler(({ input, signal }) => texts.watch(input.page, input.previous, signal)),
        },
      },
    };
  },
});
