import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { EMAIL_FIELD } from '../../functions/buyers/form-fields';
import type { Reply } from '../host/host';
import { Button } from '../parts/buttons';
import { Outcome } from '../parts/messages';
import type { Shop } from '../shop/state';
import { Input, pressOnEnter } from './buyer-inputs';

export function FindOrders({ shop }: { shop: Shop }): VNode {
  const [email, setEmail] = useState('');
  const [reply, setReply] = useState<Reply<'emailOrderLinks'>>();
  return (
    <>
      <Outcome
        icon="box"
        title="Find your orders"
        text="Enter the email that you ordered with. The assistant never sees it."
      />
      <form class="stack" onKeyDown={pressOnEnter}>
        <Input
          field={EMAIL_FIELD}
          value={email}
          error={reply?.failure?.message}
          note={reply?.data?.message}
          onInput={setEmail}
        />
        <Button onPress={() => shop.host.call('emailOrderLinks', { email }).then(setReply)}>
          Email me the links
        </Button>
      </form>
    </>
  );
}
