export const PICK_FOLDER = 'pick-folder';
export const SHOW_SESSION = 'show-session';
export const TAKE_SESSION = 'take-session';
export const MENU_COMMAND = 'menu-command';
