import { posix } from 'node:path';
import { ancestorsOf, type BytePath } from '../../base/byte-paths';
import { isTransient, liesInOutput } from './output-names';

/** Servers and tools write to these all the time. Most hidden folders are some tool's own. */
const BUSY_FOLDER = /^(te?mp|logs?|cache|htmlcov|test-results|\.(?!env|secret|config|local|cert|key).*)$/;
const SETTINGS =
  /(^|\/)(\.env[^/]*|\.\w+rc|[^./]+)$|\.(env|json|ya?ml|toml|ini|conf|cfg|properties|local|xml|sh|sql|[ct]sv|pem|key|crt|(tf)?vars|hcl|py|rb|php|[cm]?[jt]s)$/;
const FOR_SECRETS = /(^|\/)(\.env[^/]*|\.dev\.vars|[^/]*(secret|credential)[^/]*)$|\.(env|pem|key)$/i;

const NAMED_AS_SETTINGS = /(^|\/)[^/]*(\blocal|config|\benv\b|\bkeys?\b|settings)[^/]*$/i;

export const isForSecrets = (file: BytePath) => FOR_SECRETS.test(file);

/** Such a name tells settings from data, also among thousands of files. */
export const isNamedAsSettings = (file: BytePath) => isForSecrets(file) || NAMED_AS_SETTINGS.test(file);

export const liesInBusyFolder = (path: BytePath) =>
  ancestorsOf(path).some((dir) => BUSY_FOLDER.test(posix.basename(dir)));

export const mayHoldSettings = (path: BytePath) => !liesInOutput(path) && !liesInBusyFolder(path);

/** Of an ignored file: settings, code or fixtures, which a check may well read, and which no server writes all the time. */
export const looksLikeSettings = (file: BytePath) =>
  SETTINGS.test(file) && !isTransient(file) && (mayHoldSettings(file) || (isForSecrets(file) && !liesInOutput(file)));
