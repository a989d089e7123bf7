import type { ComponentChildren, VNode } from 'preact';
import { publishUpload } from '../../../admin/uploads/publish';
import { previewAgain } from '../../../admin/uploads/start';
import { type UploadStatus, uploadStatus } from '../../../admin/uploads/status';
import type { PlannedChanges, Preview } from '../../../ingestion/preview/record';
import type { SyncReport } from '../../../ingestion/sync/report';
import { counted } from '../../../platform/counted';
import { formatCount } from '../../format';
import { Banner, Card } from '../../parts/blocks';
import { Check, Form } from '../../parts/form';
import { type ConsoleRequest, get, type Page, post, type Redirect, type Route } from '../../route';
import { ChangedProducts, productsIn, Skipped, Totals } from './changes';
import { ChoicesForm, hasQuestions, readChoices } from './choices';
import { allowPictures, BACK_TO_CATALOG, CATALOG_PATH, HELD_PATH, UPLOAD_PATH } from './parts';
import { causeOf } from './plain-words';
import { WAITING_SCRIPT } from './scripts';
import { CATALOG_STYLE } from './style';

const pathOf = (id = ''): string => `${UPLOAD_PATH}/${encodeURIComponent(id)}`;

const OTHER_FILE = (
  <a class="button" href={UPLOAD_PATH}>
    Upload another file
  </a>
);

/** Undefined once there is nothing to wait for. */
function progressText(status: UploadStatus): string | undefined {
  if (status.step === 'reading') {
    const { productsRead, fileName } = status.preview;
    return productsRead ? `${counted(productsRead, 'product')} read so far…` : `Opening ${fileName}…`;
  }
  if (status.step !== 'publishing') return undefined;
  if (!status.report || status.report.step === 'reading') return 'Getting your products ready…';
  const { written, added, updated, removed } = status.report.counts;
  return status.report.step === 'writing'
    ? `${formatCount(written)} of ${counted(added + updated + removed, 'change')} saved…`
    : 'Updating search…';
}

function waiting(title: string, id: string, text?: string): Page {
  const body = (
    <Card>
      <progress aria-label={title} />
      <p role="status" data-progress={`${pathOf(id)}/progress`}>
        {text}
      </p>
      <p class="soft">A large file takes a few minutes. You can leave this page and come back.</p>
    </Card>
  );
  return { title, body, script: WAITING_SCRIPT, allow: { 'connect-src': ["'self'"] } };
}

function PublishForm({ id, changes }: { id: string; changes: PlannedChanges }): VNode {
  const { isSteepShrink, removed, sizeBefore } = changes;
  const loss = `${formatCount(removed.count)} of my ${counted(sizeBefore, 'product')}`;
  return (
    <Form action={`${pathOf(id)}/publish`}>
      {isSteepShrink && (
        <Banner tone="wait">
          This would remove much of your catalog. Is it the whole file?
          <Check name="acceptShrink" label={`Yes, take ${loss} off sale`} />
        </Banner>
      )}
      <div class="actions">
        <button class="primary">Publish</button>
        {OTHER_FILE}
      </div>
    </Form>
  );
}

function review(preview: Preview, currency: string): Page {
  const { id, fileName, changes, error, sample } = preview;
  const choices = sample && (sample.columns.length > 0 || hasQuestions(preview)) && (
    <ChoicesForm preview={preview} />
  );
  if (!changes || changes.isEmpty) {
    const body = (
      <>
        <Banner tone={hasQuestions(preview) ? 'wait' : 'bad'}>
          <b>{fileName}</b>
          {causeOf(error ?? 'No product in it can be sold yet.')} Your catalog has not changed.
        </Banner>
        {changes && <Skipped changes={changes} />}
        {choices}
        {OTHER_FILE}
      </>
    );
    return { title: hasQuestions(preview) ? 'A question about your file' : 'This file cannot be used', body };
  }
  const body = (
    <>
      <p class="soft">What {fileName} would change. Nothing is live until you publish.</p>
      <Totals changes={changes} />
      <PublishForm id={id} changes={changes} />
      <Skipped changes={changes} />
      {hasQuestions(preview) && choices}
      <ChangedProducts changes={changes} currency={currency} />
      {!hasQuestions(preview) && choices}
    </>
  );
  return { title: 'Preview', body, allow: allowPictures(productsIn(changes)) };
}

function published({ counts: { added, updated, removed }, productCount = 0, heldCount }: SyncReport): Page {
  const body = (
    <>
      <Banner tone="good">
        {counted(productCount, 'product')} on sale: {formatCount(added)} new, {formatCount(updated)} changed
        and {formatCount(removed)} removed.
      </Banner>
      {heldCount ? (
        <Banner tone="wait">
          {counted(heldCount, 'product')} went off sale for a big price change.
          <a href={HELD_PATH}>Check the new prices</a>
        </Banner>
      ) : undefined}
      <a class="button primary" href={CATALOG_PATH}>
        See your products
      </a>
    </>
  );
  return { title: 'Published', body };
}

function setback(title: string, text: string, onward: ComponentChildren): Page {
  const body = (
    <Card>
      <p>{text}</p>
      <div class="actions">
        {onward}
        {OTHER_FILE}
      </div>
    </Card>
  );
  return { title, body };
}

function pageOf(status: UploadStatus, id: string, currency: string): Page {
  const again = (
    <Form action={`${pathOf(id)}/again`}>
      <button class="primary">Preview it again</button>
    </Form>
  );
  switch (status.step) {
    case 'reading':
      return waiting('Reading your file', id, progressText(status));
    case 'publishing':
      return waiting('Publishing', id, progressText(status));
    case 'ready':
    case 'refused':
      return review(status.preview, currency);
    case 'published':
      return published(status.report);
    case 'stale':
      return setback(
        'This preview is out of date',
        `Your catalog has changed since ${status.preview.fileName} was read.`,
        again,
      );
    case 'stuck':
      return setback(
        'This is taking too long',
        `The work on ${status.preview.fileName} seems to have stopped.`,
        again,
      );
    case 'failed': {
      const { step, error = '' } = status.report;
      const text =
        step === 'reading'
          ? `${causeOf(error)} Nothing was changed.`
          : 'Only some of the changes were saved. Publish again to finish.';
      return setback('Not published', text, status.preview && again);
    }
    case 'replaced': {
      const { latest } = status;
      if (!latest)
        return { ...setback('No such preview', 'A preview is kept for a week.', undefined), status: 404 };
      const link = (
        <a class="button primary" href={pathOf(latest.id)}>
          See the latest
        </a>
      );
      return setback(
        'There is a newer preview',
        `Only the latest, of ${latest.fileName}, can be published.`,
        link,
      );
    }
  }
}

async function previewPage({ admin, params: { id = '' } }: ConsoleRequest): Promise<Page> {
  const page = pageOf(await uploadStatus(admin, id), id, admin.merchant.currency);
  return { ...page, back: BACK_TO_CATALOG, style: CATALOG_STYLE };
}

async function progress({ admin, params: { id = '' } }: ConsoleRequest): Promise<Response> {
  const text = progressText(await uploadStatus(admin, id));
  return new Response(text, { status: text ? 200 : 204 });
}

async function publish({ admin, params: { id = '' }, form }: ConsoleRequest): Promise<Redirect> {
  await publishUpload(admin, id, { acceptShrink: form.has('acceptShrink') });
  return { redirect: pathOf(id) };
}

async function readAgain({ admin, params: { id = '' }, form, path }: ConsoleRequest): Promise<Redirect> {
  const choices = path.endsWith('/choices') ? readChoices(form) : undefined;
  return { redirect: pathOf(await previewAgain(admin, id, choices)) };
}

const PATH = `${UPLOAD_PATH}/:id`;

export const PREVIEW_ROUTES: Route[] = [
  get(PATH, 'owner', previewPage),
  get(`${PATH}/progress`, 'owner', progress),
  post(`${PATH}/publish`, 'owner', publish, previewPage),
  post(`${PATH}/choices`, 'owner', readAgain, previewPage),
  post(`${PATH}/again`, 'owner', readAgain, previewPage),
];
