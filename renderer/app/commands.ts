import type { Session } from '../../shared/workspace';
import { useWorkspace } from '../engine/workspace';
import { MENU_GROUPS, PALETTE_GROUPS, type PaletteCommands } from '../state/feature';
import { useCurrentProject, useShownSession, useView } from '../state/navigation';
import { available, type Command } from '../ui/command';
import { FEATURES } from './features';

/** What can be done to a session as a whole. */
export function sessionMenu(session: Session): Command[] {
  const menus = FEATURES.map((feature) => feature.sessionMenu?.(session));
  return available(MENU_GROUPS.flatMap((group) => menus.flatMap((menu) => menu?.[group] ?? [])));
}

/** Everything that the user can do just now. The palette lists it, and shortcuts run it. */
export function useCommands(): Command[] {
  const workspace = useWorkspace();
  const session = useShownSession(workspace);
  const project = useCurrentProject(workspace);
  const projects = workspace.projects.toSorted((a, b) => Number(b === project) - Number(a === project));
  const context = { workspace, session, view: useView(session), project, projects };
  // The list of features is constant, and so is the order of their hooks.
  const lists = [
    ...FEATURES.map((feature) => feature.useCommands?.(context)),
    { sessionMenu: session && sessionMenu(session) },
  ];
  return available(PALETTE_GROUPS.flatMap((group) => lists.flatMap((list: PaletteCommands = {}) => list[group] ?? [])));
}
