import { listAudit, ofDeployment } from '../../functions/admin/audit';
import { withMerchant } from '../../functions/admin/merchants/registration';
import { openDeployment } from './context';
import type { TargetOptions } from './target';
import { columns, print } from './terminal';

export interface AuditOptions extends TargetOptions {
  merchant?: string;
  limit: number;
  cursor?: string;
  json?: boolean;
}

export async function showAudit(options: AuditOptions): Promise<void> {
  const deployment = await openDeployment(options);
  const { merchant } = options;
  const context =
    merchant === undefined ? ofDeployment(deployment) : await withMerchant(deployment, merchant);
  const page = await listAudit(context, options);
  const rows = page.entries.map(({ at, actor, action, subject = '' }) => [
    at,
    actor.kind,
    actor.name,
    action,
    subject,
  ]);
  print(options, page, [
    ...(rows.length > 0 ? columns([['WHEN', 'THROUGH', 'WHO', 'DID', 'TO'], ...rows]) : ['No entries.']),
    ...(page.nextCursor ? [`For older ones, add --cursor ${page.nextCursor}`] : []),
    ...(merchant === undefined ? ["For a shop's own entries, add --merchant KEY."] : []),
  ]);
}
