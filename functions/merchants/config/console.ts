import * as z from 'zod';

const userSchema = z.strictObject({
  email: z.email().max(254).toLowerCase(),
  role: z
    .enum(['owner', 'staff'])
    .describe('Staff see and ship orders. Only an owner refunds, exports or changes anything else.'),
});

export const consoleSchema = z
  .strictObject({
    users: z
      .array(userSchema)
      .max(50)
      .refine(
        (users) => new Set(users.map(({ email }) => email)).size === users.length,
        'List each email once',
      ),
  })
  .describe('Who may sign in at /console.');

export type ConsoleUser = z.output<typeof userSchema>;
export type Role = ConsoleUser['role'];
