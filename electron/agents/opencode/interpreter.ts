import type { Interpreter } from '../signals/follow';
import type { Dialog } from '../signals/turn-reporter';
import { serverEvent, sessionStatuses, type ServerEvent } from './events';
import { Messages } from './messages';
import { readStep } from './steps';

export type OpenCodeSignal =
  /** Which sessions are busy, asked at each connection. */
  | { statuses: unknown }
  | { event: unknown }
  /** The screen shows the input, which comes later than the server. */
  | { ready: true };

export const interpretOpenCode: Interpreter<OpenCodeSignal> = (report) => {
  const messages = new Messages(report);
  const busy = new Set<string>();
  const subagents = new Set<string>();
  const dialogs = new Map<string, { session: string; on: Dialog }>();
  let connected = false;
  let ready = false;

  function setBusy(session: string, isBusy: boolean) {
    if (isBusy) {
      busy.add(session);
      ready = true;
      return;
    }
    busy.delete(session);
    for (const [id, dialog] of dialogs) if (dialog.session === session) dialogs.delete(id);
    const { ending, final } = messages.ending;
    if (busy.size === 0 && final) report.ending(ending);
  }

  function read({ type, properties }: ServerEvent) {
    switch (type) {
      case 'session.created':
      case 'session.updated':
        if (properties.info.parentID) subagents.add(properties.info.id);
        return;
      case 'session.status':
        return setBusy(properties.sessionID, properties.status.type !== 'idle');
      case 'session.error':
        if (subagents.has(properties.sessionID)) return;
        messages.fail(properties.error.name, properties.error.data?.message);
        // A prompt can fail before any work starts, and then no status follows.
        if (busy.size === 0) setBusy(properties.sessionID, false);
        return;
      case 'message.updated':
        if (subagents.has(properties.info.sessionID)) return messages.countTokens(properties.info);
        return messages.readMessage(properties.info);
      case 'message.part.updated':
        messages.readPart(properties.part);
        return readStep(report, properties.part, subagents.has(properties.part.sessionID ?? ''));
      case 'permission.asked':
      case 'question.asked': {
        const on = type === 'permission.asked' ? 'permission' : 'question';
        return void dialogs.set(properties.id, { session: properties.sessionID, on });
      }
      default:
        dialogs.delete(properties.requestID);
    }
  }

  return (signal) => {
    if ('ready' in signal) ready = true;
    else if ('statuses' in signal) {
      connected = true;
      const statuses = sessionStatuses.parse(signal.statuses);
      for (const id of new Set([...busy, ...Object.keys(statuses)])) {
        setBusy(id, (statuses[id]?.type ?? 'idle') !== 'idle');
      }
    } else {
      const event = serverEvent.safeParse(signal.event).data;
      if (event) read(event);
    }
    if (!connected || !ready) return;
    const [dialog] = dialogs.values();
    if (dialog) report.status({ state: 'blocked', on: dialog.on });
    else if (busy.size > 0) report.status({ state: 'working' });
    else report.status({ state: 'resting', ending: messages.ending.ending });
  };
};
