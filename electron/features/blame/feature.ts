import { implement } from '@orpc/server';
import { blameContract } from '../../../shared/blame';
import { defineFeature } from '../../sessions';
import { findOrigins } from './origins';
import { recordsWritten } from './record';
import { landedCommitsTable, landedLinesTable } from './rows';

/** Names the turn that wrote a line, also after it has landed and its snapshots have expired. */
export const blameFeature = defineFeature({
  tables: [landedLinesTable, landedCommitsTable],
  create(core) {
    const api = implement(blameContract);
    core.context.events.on('willExpire', recordsWritten);
    return {
      routes: { blame: { file: api.file.handler(({ input }) => findOrigins(core, input.file, input.line)) } },
      close: recordsWritten,
    };
  },
});
