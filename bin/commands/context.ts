import { userInfo } from 'node:os';
import type { AdminContext, DeploymentContext } from '../../functions/admin/context';
import { withMerchant } from '../../functions/admin/merchants/registration';
import { createDeploymentContext } from '../../functions/handlers/admin-context';
import { connect } from './connect';
import type { TargetOptions } from './target';

/** The flags of a command that takes `--merchant`. */
export interface AdminOptions extends TargetOptions {
  merchant: string;
  json?: boolean;
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return 'unknown';
  }
}

export async function openDeployment(options: TargetOptions): Promise<DeploymentContext> {
  return createDeploymentContext(await connect(options), { kind: 'cli', name: userName() });
}

export async function openAdmin(options: AdminOptions): Promise<AdminContext> {
  return withMerchant(await openDeployment(options), options.merchant);
}
