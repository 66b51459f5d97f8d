import type { Batch } from '../../../electron/agents/testing';

const MAX_TEXT = 300;

/** Fields that hold the vendors' prompts and tool descriptions, or only take up room. */
const LEFT_OUT = new Set(
  `base_instructions developer_instructions rendered transformedContent toolTelemetry toolUseResult responseHeaders
  uuid parentUuid parentId cwd gitBranch userType entrypoint sessionId session_id promptId turnPromptId timestamp
  root_turn_id permissionDecision promptCacheBreakState`.split(/\s+/),
);

/** Records that repeat what was sent to the model, or tell of start-up. One bare record shows that they are ignored. */
const BULKY = new RegExp(
  `^(${[
    'api-request.*|response_item|world_state|compacted|token_count|thread_settings_applied',
    'system.message|session.diff|message.part.delta|(plugin|catalog|reference|integration|file)\\..*',
  ].join('|')})$`,
);

/** Notices are kept whole, since their markup is read. */
function scrubText(text: string, root: string): string {
  const placeless = text.replaceAll(root, '').replace(/\/tmp\/[\w./-]+/g, '/path');
  return placeless.includes('</summary>') ? placeless : placeless.slice(0, MAX_TEXT);
}

/** A recording without this machine's paths or the long texts that vendors send to their models. */
export function scrub(batches: Batch[], root: string): string {
  const stubs = new Set<string>();
  function scrubSignal(signal: unknown): string[] {
    let stub: string | undefined;
    const text = JSON.stringify(signal, (key, field) => {
      if (LEFT_OUT.has(key)) return undefined;
      if (typeof field === 'string') return scrubText(field, root);
      const bulky = key === 'attachment' ? field.type !== 'queued_command' : BULKY.test(field?.type);
      if (!bulky) return field;
      stub = key === 'attachment' ? key : field.type;
      return { type: field.type };
    });
    if (stub && stubs.has(stub)) return [];
    if (stub) stubs.add(stub);
    return [text];
  }
  return batches
    .map(({ at, signals }) => ({ at, kept: signals.flatMap(scrubSignal) }))
    .flatMap(({ at, kept }) => (kept.length > 0 ? `{"at":${at},"signals":[${kept.join(',')}]}\n` : []))
    .join('');
}

/** Text of the same length stands in for the folder, so that nothing on a screen moves. */
export const scrubScreens = (text: string, root: string): string => text.replaceAll(root, '/'.padEnd(root.length, 'x'));
