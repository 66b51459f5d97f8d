export { Environments } from './environments';
export { askLogin } from './login';
export { LAUNCH_VARIABLE } from './merge';
export { withEnvrc } from './envrc';
