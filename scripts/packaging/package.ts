// Builds this system's installers, for this processor: npm installs libsql's binary for no other.
import { build } from 'electron-builder';
import { builderConfig } from './config';

// A workflow passes a secret that is not set as an empty variable, which the builder would take for a certificate.
for (const [name, value] of Object.entries(process.env)) if (value === '') delete process.env[name];

await build({ config: builderConfig(process.env), publish: 'never' });
