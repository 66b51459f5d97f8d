export { forgeFeature } from './feature';
export { closingLine, openRequest } from './open-request';
export { pollerOf } from './poller';
export { findBaseRemote } from './repositories';
export { linkOf } from './rows';
