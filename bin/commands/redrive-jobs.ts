import { redriveJobs, type RedriveRequest } from '../../functions/admin/redrive';
import { openDeployment } from './context';
import type { TargetOptions } from './target';
import { print } from './terminal';

export type RedriveOptions = TargetOptions & RedriveRequest & { json?: boolean };

export async function runRedrive(options: RedriveOptions): Promise<void> {
  const counts = await redriveJobs(await openDeployment(options), options);
  const outcome = options.dryRun ? 'waiting' : 'moved';
  const lines = Object.entries(counts).map(([queue, count]) => `${queue}: ${count} ${outcome}`);
  print(options, { [outcome]: counts }, lines);
}
