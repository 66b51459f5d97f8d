export { tasksFeature } from './feature';
export { tasksOf } from './tasks';
