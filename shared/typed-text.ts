import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';

const page = z.string().max(100);
const textId = z.object({ page, kind: z.string().max(100), key: z.string() });

/** What the user has typed into one field or form of a `page`, which is one load of a tab or window. */
export interface TypedText extends z.infer<typeof textId> {
  /** JSON in the page's own shapes. The engine reads it only to say what a session holds. */
  value: string;
}

export const typedTextContract = {
  /** Null drops the text. */
  keep: oc.input(textId.extend({ value: z.string().nullable() })),
  /** Drops the text of a closed page, which another has taken over. One that is open again keeps it. */
  release: oc.input(textId),
  /**
   * The page is open for as long as the call lasts, and takes over the texts of `previous`, its last load. It is sent its
   * own texts once, and those of closed pages at once and when they change. The oldest comes first.
   */
  watch: oc
    .input(z.object({ page, previous: page.nullable() }))
    .output(eventIterator(type<{ own: TypedText[]; left: TypedText[] }>())),
};
