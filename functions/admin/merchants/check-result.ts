export interface CheckResult {
  name: string;
  outcome: 'ok' | 'failed' | 'skipped';
  detail: string;
  fix?: string;
}

export const passed = (name: string, detail: string): CheckResult => ({ name, outcome: 'ok', detail });

export const skipped = (name: string, detail: string): CheckResult => ({ name, outcome: 'skipped', detail });

export const failed = (name: string, detail: string, fix: string): CheckResult => ({
  name,
  outcome: 'failed',
  detail,
  fix,
});
