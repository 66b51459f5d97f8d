const MAX_TEXT = 300;

/** Fields that hold the vendors' prompts and tool descriptions, or only take up room. */
const LEFT_OUT = new Set(
  `shape params tail base_instructions developer_instructions thread_settings replacement_history collaboration_mode
  state_snapshot rendered transformedContent toolTelemetry toolUseResult responseHeaders promptCacheBreakState
  parentUuid parentId cwd gitBranch userType entrypoint sessionId session_id promptId turnPromptId timestamp`.split(
    /\s+/,
  ),
);

/** Records that repeat what was sent to the model. Their type is enough to test that they are ignored. */
const BULKY = /^(api-request.*|response_item|world_state|compacted|system\.message|token_count|plugin\.added)$/;

/** One line of a recording, without this machine's paths or the long texts that vendors send to their models. */
export function scrub(value: unknown, root: string): string {
  const text = JSON.stringify(value, (key, field) => {
    if (LEFT_OUT.has(key)) return undefined;
    if (typeof field === 'string') return field.replaceAll(root, '').slice(0, MAX_TEXT);
    const bulky = key === 'attachment' ? field.type !== 'queued_command' : BULKY.test(field?.type);
    return bulky ? { type: field.type } : field;
  });
  return text.replace(/\/tmp\/[\w./-]+/g, '/path');
}
