import { termOf } from './terms';

/** Words that programmers use for one another. A comma ends a group. */
const SYNONYMS = `
  auth authentication authorization authn authz, login signin logon authentication, logout signout, signup register,
  config configuration settings cfg conf, settings preferences prefs options, db database sql, org organization,
  repo repository, env environment, param parameter argument arg, msg message, req request, res resp response,
  err error exception failure, doc document, dir directory folder, img image picture photo, init initialize bootstrap,
  sync synchronize, async asynchronous background, dedup dedupe deduplicate duplicate dupe, id identifier, app application,
  admin administrator, info information, temp tmp temporary, util utility helper, lib library, pkg package,
  dep dependency, fn func function, var variable, ctx context, tx txn transaction, nav navigation, btn button,
  stats statistics metrics analytics, max maximum, min minimum, prod production, dev development, spec specification,
  i18n internationalization localization translation, a11y accessibility, k8s kubernetes, 2fa mfa totp twofactor,
  js javascript, ts typescript, pwd passwd password, perf performance, ws websocket, cmd command, ref reference,
  ui frontend client interface, backend server, endpoint route api controller, job task worker cron, email mail,
  create add make generate new insert, delete remove destroy erase drop purge, update change edit modify,
  save store persist write record, fetch load read retrieve, send deliver dispatch emit publish, validate verify check confirm,
  compute calculate, choose select pick decide determine resolve, build assemble construct generate,
  convert transform translate turn map become, start begin launch initiate trigger, run execute invoke,
  stop halt abort cancel terminate, render display draw, search lookup, receive incoming inbound ingest,
  outgoing outbound, retry resend redeliver, limit quota cap, throttle ratelimit, restrict constrain limit,
  permission scope privilege access, track record log, notify notification alert, merge combine, finish complete finalize,
  enable activate, disable deactivate, reject refuse deny, revert reverse undo rollback, expire expiry expiration,
  buy purchase, buyer customer, pay paid payment charge, price cost, user person people, url link uri, key token,
  import ingest sync, switch change toggle, exclude exclusion, invalidate evict, aggregate rollup, parse decode`;

/** These words say what code does to a thing, and are the first words that a rewording changes. */
const GENERAL = `
  add apply become build call change check choose come compute calculate convert create decide define determine end
  execute explain flow function generate give go keep know load make manage mean module need new part perform pick place
  process put read responsible return run save see send set start store take tell trigger turn update use used way write
  across again against already any around back during else just like many more much never once only other out over per
  same still such too two under until up upon very without actually currently exactly`;

const termsIn = (list: string) => list.trim().split(/\s+/).flatMap(termOf);
const synonyms = new Map<string, string[]>();
for (const terms of SYNONYMS.split(',').map(termsIn)) {
  for (const term of terms) synonyms.set(term, [...(synonyms.get(term) ?? []), ...terms.filter((one) => one !== term)]);
}
const general = new Set(termsIn(GENERAL));

export const synonymsOf = (term: string) => synonyms.get(term) ?? [];
export const isGeneral = (term: string) => general.has(term);
