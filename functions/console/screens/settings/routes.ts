import { get, post, type Route } from '../../route';
import { activityPage } from './activity';
import { keysPage, makeKey, revokeKey } from './api-keys';
import { deliveryPage, removeDelivery, saveDelivery } from './delivery';
import { settingsPage } from './overview';
import { policiesPage, savePolicies } from './policies';

export const SETTINGS_ROUTES: Route[] = [
  get('/console/settings', 'owner', settingsPage),
  get('/console/settings/delivery', 'owner', deliveryPage),
  post('/console/settings/delivery', 'owner', saveDelivery, deliveryPage),
  get('/console/settings/delivery/:option', 'owner', deliveryPage),
  post('/console/settings/delivery/:option', 'owner', saveDelivery, deliveryPage),
  post('/console/settings/delivery/:option/remove', 'owner', removeDelivery, deliveryPage),
  get('/console/settings/policies', 'owner', policiesPage),
  post('/console/settings/policies', 'owner', savePolicies, policiesPage),
  get('/console/settings/keys', 'owner', keysPage),
  post('/console/settings/keys', 'owner', makeKey, keysPage),
  post('/console/settings/keys/revoke', 'owner', revokeKey, keysPage),
  get('/console/settings/activity', 'owner', activityPage),
];
