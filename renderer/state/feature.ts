import type { ComponentType } from 'react';
import type { Project, Session, Workspace } from '../../shared/workspace';
import type { Command } from '../ui/command';
import type { Page, View } from './navigation';

type Groups<Name extends string> = Partial<Record<Name, (Command | false | undefined)[]>>;

/**
 * The palette's groups, in order. Enter runs the first match, so what removes something comes late, and last come the
 * commands that quote the user's prompts.
 */
export const PALETTE_GROUPS = ['work', 'sessionMenu', 'general', 'cleanup', 'pending'] as const;
export type PaletteCommands = Groups<(typeof PALETTE_GROUPS)[number]>;

/** The groups of a session's menu, in order. */
export const MENU_GROUPS = ['agent', 'views', 'details', 'setup', 'end'] as const;

export interface CommandContext {
  workspace: Workspace;
  /** The session that has the keyboard, if one is shown, and its view. */
  session: Session | undefined;
  view: View;
  project: Project | undefined;
  /** With the current one first, so that the palette's first match acts on it. */
  projects: Project[];
}

type SessionSlot = ComponentType<{ session: Session }>;

/** What a feature adds to the app. Within a slot or a group, the order is that of `app/features.ts`. */
export interface Feature {
  /** Runs for as long as the window is drawn. */
  useInWindow?: () => void;
  /** Runs for each session on screen. */
  useInSession?: (sessionId: string) => void;
  /** What the user can do just now. The palette lists it, and shortcuts run it. */
  useCommands?: (context: CommandContext) => PaletteCommands;
  sessionMenu?: (session: Session) => Groups<(typeof MENU_GROUPS)[number]>;
  /** Takes the place of the sessions. */
  page?: { name: Page; Content: ComponentType<{ project: Project }> };
  /** A view of a session that covers its terminal. */
  tab?: { view: View; label: string; Content: SessionSlot; Badge?: SessionSlot };
  WorkspaceNotices?: ComponentType;
  /** Under the session's header, in every view. */
  SessionNotices?: SessionSlot;
  AboveTerminal?: SessionSlot;
  BesideTerminal?: SessionSlot;
  BelowTerminal?: SessionSlot;
  /** In every view. `active` is whether the session has the keyboard. */
  AboveTurnBar?: ComponentType<{ session: Session; active: boolean }>;
}
