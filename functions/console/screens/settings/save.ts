import { changeSettings } from '../../../admin/merchants/settings';
import { type ConsoleRequest, field, type Redirect } from '../../route';

export const SETTINGS = { href: '/console/settings', label: 'Settings' };

/** The form's `revision` names the settings that it showed. */
export async function save(
  { admin, form }: ConsoleRequest,
  change: Parameters<typeof changeSettings>[1],
): Promise<Redirect> {
  await changeSettings(admin, change, { revision: field(form, 'revision') ?? '' });
  return { redirect: SETTINGS.href, notice: 'Saved. Buyers will see it within a minute.' };
}
