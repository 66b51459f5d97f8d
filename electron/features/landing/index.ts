export { landingFeature } from './feature';
export { guardingBase } from './restore-guard';
export { landingsOf, type LandingRow } from './rows';
