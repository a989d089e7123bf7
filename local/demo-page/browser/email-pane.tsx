import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { AcceptedEmail } from '../../aws/ses';
import { usePolledList } from './polled-list';

/** As in a mail client, the email runs no script, and its links open a new tab. */
function EmailDialog({ email, onClose }: { email: AcceptedEmail; onClose: () => void }): JSX.Element {
  const { subject, to, html, attachments } = email;
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} onClose={onClose} aria-labelledby="email-subject">
      <form method="dialog">
        <div>
          <h3 id="email-subject">{subject}</h3>
          <p class="hint">To {to}</p>
          {attachments.map(({ fileName, base64 }) => (
            <a key={fileName} download={fileName} href={`data:application/pdf;base64,${base64}`}>
              {fileName}
            </a>
          ))}
        </div>
        <button>Close</button>
      </form>
      <iframe
        title="The email"
        sandbox="allow-popups allow-popups-to-escape-sandbox"
        srcdoc={html.replace('<head>', '<head><base target="_blank">')}
      />
    </dialog>
  );
}

export function EmailPane({ merchantKey }: { merchantKey: string }): JSX.Element {
  const emails = usePolledList<AcceptedEmail>('/local/emails', { merchantKey, last: '30' });
  const [opened, setOpened] = useState<AcceptedEmail>();
  return (
    <section class="pane emails" aria-labelledby="emails-title">
      <h2 id="emails-title">Emails</h2>
      {emails.length === 0 ? (
        <p class="hint">Receipts and sign-in codes arrive here. None leaves this computer.</p>
      ) : (
        <ol aria-label="Emails, newest first">
          {[...emails].reverse().map((email) => (
            <li key={email.messageId}>
              <button onClick={() => setOpened(email)}>
                {email.subject} <span class="hint">to {email.to}</span>
              </button>
            </li>
          ))}
        </ol>
      )}
      {opened && <EmailDialog email={opened} onClose={() => setOpened(undefined)} />}
    </section>
  );
}
