export { Environments } from './environments';
export { loginEnvironment } from './login';
export { LAUNCH_VARIABLE } from './merge';
