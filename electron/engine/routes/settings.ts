import { implement } from '@orpc/server';
import { contract } from '../../../shared/contract';
import { editableSettings, preferences } from '../../../shared/settings';
import { agentEntries, editsOfAgents } from '../../agents';
import { whenFree } from '../../base/when-free';
import type { Core } from '../../sessions';

export function settingsRoutes({ context: { agents, settings, events } }: Core) {
  const api = implement(contract);
  return {
    settings: {
      // Parsing leaves out the agents' settings, which can hold keys.
      get: api.settings.get.handler(() => editableSettings.parse(settings.values)),
      agents: api.settings.agents.handler(() => agentEntries(settings.values)),
      update: api.settings.update.handler(async ({ input: { agents: edited, ...patch } }) => {
        const values = await whenFree(() => settings.update(patch, editsOfAgents(settings.values, edited)));
        await Promise.all([agents.reread(), events.emit('settingsSaved')]);
        return editableSettings.parse(values);
      }),
    },

    preferences: {
      get: api.preferences.get.handler(() => preferences.parse(settings.values)),
      update: api.preferences.update.handler(({ input }) => whenFree(() => void settings.update(input))),
    },
  };
}
