export const PICK_FOLDER = 'pick-folder';
export const SHOW_CHOSEN = 'show-chosen';
export const TAKE_CHOSEN = 'take-chosen';
export const MENU_COMMAND = 'menu-command';

/** What the user can choose outside the window, for the page to show. */
export type ChosenKind = 'session' | 'project';
