// Builds the package when npm packs it or installs it from git.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: 'inherit' });

// For a global install, npm leaves its clone without the tools that build it.
if (!existsSync('node_modules/vite')) {
  run('npm ci --global=false --location=project --prefix . --include=dev --ignore-scripts --no-audit --no-fund');
}
run('npm run --silent build -- --logLevel error');
