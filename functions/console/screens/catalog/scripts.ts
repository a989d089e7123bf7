/** Posts the chosen file to the bucket, then tells the console that it is there. */
export const UPLOAD_SCRIPT = `
const form = document.querySelector('#upload');
const [input, drop, sending, failure] = ['[type=file]', '.drop', '#sending', '#failure'].map((each) => document.querySelector(each));
const bar = sending.querySelector('progress');
let request;
function reset(text) {
  request?.abort();
  input.value = '';
  drop.hidden = false;
  sending.hidden = true;
  failure.hidden = !text;
  failure.textContent = text ?? '';
}
async function send(files) {
  const [file] = files;
  if (!file || drop.hidden) return;
  if (files.length > 1) return reset('Choose one file that lists all your products.');
  if (file.size > Number(input.dataset.limit)) return reset(input.dataset.tooLarge);
  const failed = () => reset('“' + file.name + '” could not be sent. Check your connection, and choose it again.');
  const mine = (request = new XMLHttpRequest());
  drop.hidden = failure.hidden = true;
  sending.hidden = false;
  sending.querySelector('b').textContent = 'Sending ' + file.name;
  bar.removeAttribute('value');
  const reply = await fetch(form.action + '/form', { method: 'POST', body: new URLSearchParams({ csrf: form.csrf.value }) }).catch(failed);
  if (!reply || mine !== request || sending.hidden) return;
  if (reply.status >= 500) return failed();
  // The session has ended.
  if (!reply.headers.get('content-type').includes('json')) return location.reload();
  const { uploadId, url, fields } = await reply.json();
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...fields, file })) body.append(name, value);
  mine.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  mine.onerror = failed;
  mine.onload = () => {
    if (mine.status !== 204) return failed();
    form.uploadId.value = uploadId;
    form.fileName.value = file.name;
    form.submit();
  };
  mine.open('POST', url);
  mine.send(body);
}
input.addEventListener('change', () => send([...input.files]));
sending.querySelector('button').addEventListener('click', () => reset());
addEventListener('pageshow', ({ persisted }) => persisted && reset());
for (const type of ['dragover', 'dragleave', 'drop']) {
  addEventListener(type, (event) => {
    event.preventDefault();
    drop.classList.toggle('over', type === 'dragover');
    if (type === 'drop') send([...event.dataTransfer.files]);
  });
}
`;

/** Shows how far the work has come, and loads the page again once it is done. */
export const WAITING_SCRIPT = `
const progress = document.querySelector('[data-progress]');
async function poll(pause) {
  const reply = await fetch(progress.dataset.progress).catch(() => undefined);
  if (reply?.headers.get('content-type')?.startsWith('text/plain')) progress.textContent = await reply.text();
  else if (reply?.status < 500) return location.replace(progress.dataset.progress.replace(/\\/progress$/, ''));
  setTimeout(poll, pause, Math.min(pause * 1.3, 3000));
}
poll(300);
`;
