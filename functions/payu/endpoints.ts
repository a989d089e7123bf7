export type PayuEnvironment = 'sandbox' | 'production';

/** Origins, with no trailing slash. */
export interface PayuHosts {
  accounts: string;
  links: string;
  commands: string;
}

export type PayuEndpoints = Record<PayuEnvironment, PayuHosts>;

export const PAYU_ENDPOINTS: PayuEndpoints = {
  sandbox: {
    accounts: 'https://uat-accounts.payu.in',
    links: 'https://uatoneapi.payu.in',
    commands: 'https://test.payu.in',
  },
  production: {
    accounts: 'https://accounts.payu.in',
    links: 'https://oneapi.payu.in',
    commands: 'https://info.payu.in',
  },
};
