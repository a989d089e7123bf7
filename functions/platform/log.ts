import { InputError, ShopError } from './errors';
import { type Runtime, setting } from './runtime';

/** Nothing else is ever written, so a buyer's details or a secret cannot reach a log by accident. */
const LOGGED_FIELDS = [
  'requestId',
  'merchantKey',
  'invoiceNumber',
  'payuId',
  'eventId',
  'runId',
  'tool',
  'route',
  'operation',
  'status',
  'errorCode',
  'reason',
  'reference',
  'attempt',
  'count',
  'durationMs',
] as const;

export type LogFields = Partial<Record<(typeof LOGGED_FIELDS)[number], string | number>>;

/** Metrics have the stage as their only dimension, so their cost does not grow with the merchants. */
export type Metric =
  | 'InternalErrors'
  | 'LinksCreated'
  | 'OrdersPaid'
  | 'OrdersDelivered'
  | 'OrdersUndelivered'
  | 'OrdersNeedingAttention'
  | 'EmailsFailing'
  | 'EmailsPaused'
  | 'PayuAuthFailures'
  | 'PayuErrors'
  | 'RateLimited'
  | 'CatalogSyncs'
  | 'CatalogSyncFailures'
  | 'CatalogsWithHeldPrices'
  | 'StaleCatalogs';

export const METRIC_NAMESPACE = 'chatshop';

export interface Log {
  with(fields: LogFields): Log;
  info(message: string, fields?: LogFields): void;
  warn(message: string, fields?: LogFields): void;
  /** For the unexpected. Counts towards InternalErrors. */
  error(message: string, error: unknown, fields?: LogFields): void;
  /** One line that is both a log entry and, in CloudWatch's embedded format, a count of one. */
  count(metric: Metric, fields?: LogFields): void;
}

export function createLog(runtime: Runtime, bound: LogFields = {}): Log {
  const stage = setting(runtime, 'STAGE');

  function write(level: string, message: string, fields: LogFields = {}, extra: object = {}): void {
    const all = { ...bound, ...fields };
    const allowed = Object.fromEntries(LOGGED_FIELDS.map((name) => [name, all[name]]));
    runtime.writeLine(JSON.stringify({ level, message, ...allowed, ...extra }));
  }

  function embeddedCount(metric: Metric): object {
    const Metrics = [{ Name: metric, Unit: 'Count' }];
    const CloudWatchMetrics = [{ Namespace: METRIC_NAMESPACE, Dimensions: [['stage']], Metrics }];
    return { _aws: { Timestamp: runtime.clock.now(), CloudWatchMetrics }, stage, [metric]: 1 };
  }

  return {
    with: (fields) => createLog(runtime, { ...bound, ...fields }),
    info: (message, fields) => write('INFO', message, fields),
    warn: (message, fields) => write('WARN', message, fields),
    error: (message, error, fields) =>
      write('ERROR', message, fields, { error: describe(error), ...embeddedCount('InternalErrors') }),
    count: (metric, fields) => write('INFO', metric, fields, embeddedCount(metric)),
  };
}

/** Other people's messages can quote their input (JSON.parse does), so only ours are kept. */
function describe(error: unknown): object {
  const { name, message, stack, code } = Object(error) as Partial<NodeJS.ErrnoException>;
  const frames = stack?.slice(stack.indexOf(message ?? '') + (message?.length ?? 0));
  return {
    name,
    code,
    message: error instanceof ShopError || error instanceof InputError ? message : undefined,
    at: frames?.match(/(?<=^ +at ).+$/gm)?.slice(0, 8),
  };
}
