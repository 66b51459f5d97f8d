import { describeHost } from './host';

export default () => console.log(`Driving the app in ${describeHost()}.`);
