export { Environments, type LentNames } from './environments';
export { askLogin } from './login';
export { LAUNCH_VARIABLE } from './merge';
export { compareWithMain, type MainLoad } from './main-load';
