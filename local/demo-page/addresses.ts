// Shared by the server and the browser.

export const ASSETS_PATH = '/local/demo-page/';
export const SHOPS_PATH = `${ASSETS_PATH}shops`;
export const SHIP_PATH = `${ASSETS_PATH}ship`;

export interface ShopChoice {
  merchantKey: string;
  name: string;
  /** Who can sign in to its console, if anyone can. */
  consoleUser?: string;
}
