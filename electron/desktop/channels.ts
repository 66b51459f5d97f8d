export const PICK_FOLDER = 'pick-folder';
export const MENU_COMMAND = 'menu-command';
