export { fitsArgv } from './command-line';
export { Keyboard, visiblePaste } from './keyboard';
export { Screen, type Size } from './screen';
export { isShell } from './shell-state';
export { Terminal } from './terminal';
