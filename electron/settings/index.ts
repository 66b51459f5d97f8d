export { SettingsFile } from './settings';
