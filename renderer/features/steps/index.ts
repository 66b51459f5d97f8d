export { DoubtIcon, useDoubts } from './Doubts';
export { TurnSteps } from './TurnSteps';
