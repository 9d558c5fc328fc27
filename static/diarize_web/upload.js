import { api, insist } from "./api.js";
import { element } from "./element.js";
import { toast } from "./toast.js";
import { uploadFile } from "./tus.js";

const form = document.getElementById("upload");
const part = (id) => document.getElementById(id);
const labelSuffixes = form.dataset.labelSuffixes.split(" ");
const WAITING = "The connection is lost. The upload carries on when it is back.";

let entries = []; // {file, status, reference?, uem?, transcript?, picked?: the reference chosen by hand, url?: of its page, once uploaded}
let labels = []; // {file, ids: the file ids inside it, transcript: whether it is taken for its words}
let matching = Promise.resolve();
let sending = null;

const waiting = () => entries.filter((entry) => !entry.url);
const joining = () => (waiting().length > 1 ? form.elements.joining.value : "");
const groups = () => (joining() ? [waiting()] : waiting().map((entry) => [entry]));
const endsWith = ({ name }, suffix) => name.toLowerCase().endsWith(suffix);
const references = () => labels.filter(({ file }) => !endsWith(file, ".uem"));
const referenceOf = (entry) => (entry.picked === undefined ? entry.reference : entry.picked) ?? null;
const regionsOf = (entry) => (joining() ? waiting() : [entry]).some(referenceOf) && entry.uem;
const button = (text, ariaLabel, action) =>
  element("button", { type: "button", className: "quiet small", ariaLabel, onclick: () => (action(), pair()) }, text);

// In the units of Django's filesizeformat, which the other pages use.
function sizeOf({ size }) {
  const units = [["GB", 2 ** 30], ["MB", 2 ** 20], ["KB", 2 ** 10]];
  const [unit, bytes] = units.find(([, least]) => size >= least) ?? ["bytes", 1];
  return `${Number((size / bytes).toFixed(1))} ${unit}`;
}

const addRecording = (file) => entries.push({ file, status: element("div", { className: "stack tight small" }) });

/** Have the server say which label file is whose, and show it. One question waits for the one before. */
function pair() {
  show();
  const ask = async () => {
    const [asked, offered] = [[...entries], [...labels]];
    for (const label of offered.filter(({ ids }) => !ids)) {
      const body = new FormData();
      body.set("file", label.file);
      const { ids, transcript } = await api("POST", "/label-files/describe", body);
      Object.assign(label, { ids, transcript: label.transcript ?? transcript });
    }
    const files = offered.map(({ file, ids, transcript }) => ({ name: file.name, ids, transcript }));
    const question = { recordings: asked.map(({ file }) => file.name), files, joined: Boolean(joining()) };
    const pairs = files.length ? await api("POST", "/label-files/match", question) : [];
    asked.forEach((entry, index) => {
      for (const kind of ["reference", "uem", "transcript"]) entry[kind] = offered[pairs[index]?.[kind]];
    });
  };
  matching = matching.then(ask).catch((error) => toast(`The label files could not be matched. ${error.message}`)).then(show);
}

function add(files, areLabels = false) {
  for (const file of files.toSorted((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }))) {
    if (areLabels) labels.push({ file, transcript: false });
    else if (labelSuffixes.some((suffix) => endsWith(file, suffix))) labels.push({ file });
    else addRecording(file);
  }
  pair();
}

function referenceChoice(entry) {
  const choices = [null, ...references()];
  const options = choices.map((each) => new Option(each?.file.name ?? "No reference", "", false, each === referenceOf(entry)));
  const select = element("select", { ariaLabel: `Reference for ${entry.file.name}` }, ...options);
  select.onchange = () => {
    entry.picked = choices[select.selectedIndex];
    showSpareLabels();
  };
  return select;
}

function rowOf(entry, index) {
  const { file, url } = entry;
  const name = url ? element("a", { href: url }, file.name) : element("strong", {}, file.name);
  const facts = [
    sizeOf(file),
    regionsOf(entry) && `scored within ${regionsOf(entry).file.name}`,
    entry.transcript && `with the transcript ${entry.transcript.file.name}`,
  ].filter(Boolean);
  const title = element("p", { className: "grow entry" }, name, " ", element("span", { className: "hint" }, facts.join(" · ")));
  const row = element("div", { className: "row" }, title);
  const follows = joining() && entry !== waiting()[0];
  if (!url) {
    if (follows) row.append(button("Move up", `Move ${file.name} up`, () => entries.splice(index - 1, 0, ...entries.splice(index, 1))));
    if (references().length) row.append(referenceChoice(entry));
    row.append(button("Remove", `Remove ${file.name}`, () => entries.splice(index, 1)));
  }
  return element("li", {}, row, entry.status);
}

function showSpareLabels() {
  const used = entries.flatMap((entry) => [referenceOf(entry), regionsOf(entry), entry.transcript]);
  const notes = labels.filter((each) => !used.includes(each)).map((spare) => {
    const { name } = spare.file;
    const drop = () => (labels = labels.filter((each) => each !== spare));
    return element(
      "div",
      { className: "notice warning row" },
      element("p", { className: "grow" }, `${name} is not the ${spare.transcript ? "transcript" : "reference"} of any recording yet.`),
      button("It is a recording", `${name}: it is a recording`, () => (drop(), addRecording(spare.file))),
      button("Remove", `Remove ${name}`, drop),
    );
  });
  part("spare-labels").replaceChildren(...notes);
}

function show() {
  part("recordings").replaceChildren(...entries.map(rowOf));
  showSpareLabels();
  part("chosen").hidden = !entries.length && !labels.length;
  part("joining").hidden = waiting().length < 2;
  part("send").disabled = !waiting().length;
}

/** The fields that every recording is sent with. */
function settings() {
  const values = new FormData(form);
  const methods = values.getAll("methods");
  const options = Object.fromEntries(methods.map((method) => [method, {}]));
  const fields = { project: form.dataset.project, methods: methods.join() || "none", simultaneous: joining() === "tracks" };
  for (const [key, value] of values) {
    const [method, option] = key.split(".");
    if (value && option && options[method]) options[method][option] = value;
    if (value && ["speakers", "channels", "on_reference_segments", "with_reference_count"].includes(key)) fields[key] = value;
  }
  const hints = values.has("transcribe") ? { transcribe: true, language: values.get("language"), terms: values.get("terms") } : {};
  return { fields: { ...fields, options: JSON.stringify(options) }, hints };
}

function transfer({ file, status }) {
  const bar = element("progress", { value: 0, ariaLabel: `Upload of ${file.name}` });
  const words = element("span", { className: "hint" });
  status.replaceChildren(bar, words);
  const onProgress = (sent, total) => {
    bar.value = total ? sent / total : 1;
    words.textContent = sent < total ? `${sizeOf({ size: sent })} sent` : "Checking…";
  };
  const onWaiting = () => (words.textContent = WAITING);
  return uploadFile(file, { onProgress, onWaiting, signal: sending.signal });
}

/** Make one recording. Resolves to whether that went without anything to tell the user. */
async function send(group, { fields, hints }) {
  const [first] = group;
  const body = new FormData();
  const transcripts = new Set(group.map((entry) => entry.transcript).filter(Boolean));
  for (const [name, value] of Object.entries({ ...fields, ...(transcripts.size ? {} : hints) })) body.set(name, value);
  for (const { file } of transcripts) body.append("transcript", file);
  for (const { file } of new Set(group.map(regionsOf).filter(Boolean))) body.append("uem", file);
  const chosen = new Set(group.map(referenceOf).filter(Boolean));
  for (const label of chosen) {
    // The server goes by names, so a file that was picked by hand for one of several parts is sent under that part's.
    const owner = chosen.size > 1 && group.find((entry) => entry.picked === label && entry.reference !== label);
    body.append("reference", label.file, owner ? `${owner.file.name}.${label.file.name.split(".").pop()}` : label.file.name);
  }
  let id, problem;
  try {
    for (const entry of group) body.append("upload", await transfer(entry));
    const onWaiting = () => first.status.replaceChildren(element("span", { className: "hint" }, WAITING));
    const made = await insist("POST", "/recordings", body, { signal: sending.signal, onWaiting });
    id = made.id;
    problem = made.duplicate_of && `Uploaded, but the same file is here already, as ${made.duplicate_of.name}.`;
  } catch (error) {
    id = error.body?.recording;
    problem = sending.signal.aborted ? "Stopped." : error.message;
  }
  for (const entry of group) {
    entry.url = id && `/recordings/${id}/`;
    entry.status.replaceChildren(id ? element("p", {}, element("span", { className: "badge success" }, "Uploaded")) : "");
  }
  if (problem) first.status.replaceChildren(element("p", { className: `notice ${id ? "warning" : "error"}`, role: "alert" }, problem));
  return !problem;
}

function setSending(controller) {
  sending = controller;
  form.querySelector("fieldset").disabled = Boolean(sending);
  part("stop").hidden = !sending;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [fields, batch] = [settings(), groups()];
  let smooth = true;
  part("outcome").hidden = true;
  setSending(new AbortController());
  await matching;
  for (const group of batch) smooth = !sending.signal.aborted && (await send(group, fields)) && smooth;
  setSending(null);
  const made = new Set(entries.map((entry) => entry.url).filter(Boolean));
  if (smooth) return location.assign(made.size === 1 ? [...made][0] : form.dataset.list);
  show();
  const link = element("a", { href: form.dataset.list }, "Go to the recordings");
  part("outcome").replaceChildren(`${entries.length - waiting().length} of ${entries.length} uploaded. `, link);
  part("outcome").hidden = !made.size;
});

for (const input of [part("files"), part("labels")]) {
  input.addEventListener("change", () => {
    add([...input.files], input.id === "labels");
    input.value = "";
  });
}
const showHints = () => (part("hints").hidden = !form.elements.transcribe.checked);
form.elements.transcribe.addEventListener("change", showHints);
addEventListener("pageshow", showHints);
part("joining").addEventListener("change", pair);
part("stop").addEventListener("click", () => sending.abort());
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    event.preventDefault();
    form.querySelector(".dropzone").classList.toggle("over", name === "dragover");
    if (name === "drop" && !sending) add([...event.dataTransfer.files]);
  });
}
addEventListener("beforeunload", (event) => sending && event.preventDefault());
