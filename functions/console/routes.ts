import type { Route } from './route';
import { ACCOUNT_ROUTES } from './screens/account';
import { TODAY_ROUTES } from './screens/today';

/** Every route behind the sign-in. A fixed path must come before a pattern that also matches it. */
export const ROUTES: Route[] = [...TODAY_ROUTES, ...ACCOUNT_ROUTES];
