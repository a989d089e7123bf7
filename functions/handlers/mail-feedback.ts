import type { SNSEvent } from 'aws-lambda';
import { readFeedback } from '../mail/feedback';
import { recordMailProblem } from '../mail/reputation';
import type { Runtime } from '../platform/runtime';
import { openTable } from '../platform/table';
import { beginInvocation, type Handler, onLambda } from './lambda';

export function createHandler(runtime: Runtime): Handler<SNSEvent, void> {
  const services = { adminTable: openTable(runtime, 'admin'), clock: runtime.clock };
  return async ({ Records }, context) => {
    const { log } = beginInvocation(runtime, context);
    for (const { Sns } of Records) {
      const feedback = readFeedback(Sns.Message);
      if (feedback) await recordMailProblem({ ...services, log }, feedback);
    }
  };
}

export const handler = onLambda(createHandler);
