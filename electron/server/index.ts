export { explainErrors } from './errors';
export { startServer } from './server';
