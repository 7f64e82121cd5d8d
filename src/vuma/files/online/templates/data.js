// Who takes part, the table of their data, and where it goes. docs/online.md describes the table.

const COLUMNS = [
  ...["participant", "vuma_session", "started", "prolific_study", "prolific_session", "version"],
  ...["format", "status", "phase", "trial", "model", "model_code", "response_kind", "question"],
  ...["response", "label", "position", "step", "stimulus", "truth", "correct", "seconds"],
];
const PATIENCE = 20_000; // ms: JATOS itself goes on trying for minutes

function newSession() {
  const query = window.jatos?.urlQueryParameters ?? Object.fromEntries(new URLSearchParams(location.search));
  // A link that was only tried out still has Prolific's placeholders, in braces.
  const given = (name) => (/[{}]/.test(query[name]) ? "" : String(query[name] ?? "").trim().slice(0, 100));
  const random = [...crypto.getRandomValues(new Uint8Array(8))];
  const id = "s" + random.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const run = window.jatos && Number(jatos.studyResultId);
  return {
    participant: given("PROLIFIC_PID") || given("participant") || (run ? `jatos ${run}` : id),
    vuma_session: id,
    started: new Date().toISOString(),
    prolific_study: given("STUDY_ID"),
    prolific_session: given("SESSION_ID"),
    version: /^[1-9]\d{0,8}$/.test(given("version")) ? Number(given("version")) : run || nextVersion(),
    format,
    inLab: ["", "localhost", "127.0.0.1"].includes(location.hostname) && !given("PROLIFIC_PID"),
  };
}

/** Without JATOS, each browser counts on from a random start. */
function nextVersion() {
  const key = `vuma ${EXPERIMENT.environments[0].code}`;
  let version = 1 + Math.floor(Math.random() * 1e6);
  try {
    version = (Number(localStorage.getItem(key)) || version) + 1;
    localStorage.setItem(key, version);
  } catch {
    // The browser allows no storage, so the version is random.
  }
  return version;
}

/** The data so far, from jsPsych's `trials`. Every question has its row from the start. */
function asTable(session, parts, trials) {
  const responses = trials.filter((trial) => trial.phase === "test");
  const failedCheck = trials.some((trial) => trial.failed === "check");
  const rows = parts.flatMap(({ model, sheet }, p) => {
    const own = trials.filter((trial) => trial.part === p);
    let status = own.some((trial) => trial.failed === "learning") ? "failed learning" : "complete";
    if (responses.length < parts.length) status = "unfinished";
    if (failedCheck) status = "failed check";
    const about = { ...session, status, trial: p + 1, model: model.name, model_code: model.code };
    const tests = sheet.questions.map((q, position) => ({
      phase: "test",
      question: model.questions[q],
      response: responses[p]?.values[position],
      label: sheet.labels[position],
      position: position + 1,
      stimulus: sheet.hypotheses.map((h, as) => `${model.hypotheses[h]}=${sheet.kinds[as]}`).join("; "),
      seconds: responses[p]?.seconds,
    }));
    const earlier = own.flatMap(({ rows, seconds }) => (rows ?? []).map((row) => ({ ...row, seconds })));
    return [...earlier, ...tests].map((row) => ({ ...about, response_kind: responseKind, ...row }));
  });
  const lines = [COLUMNS, ...rows.map((row) => COLUMNS.map((column) => field(row[column])))];
  return lines.map((cells) => cells.join(",") + "\n").join("");
}

/** A CSV field that no spreadsheet runs as a formula. */
function field(value) {
  if (typeof value !== "string") return value ?? "";
  const text = /^'*(\s*[-=+@\uff0d\uff1d\uff0b\uff20]|[\t\r])/.test(value) ? `'${value}` : value;
  return /^[\w ]*$/.test(text) ? text : `"${text.replace(/"/g, '""')}"`;
}

/** Whether JATOS has stored `data`, in place of what it had. */
function submit(data) {
  return new Promise((resolve) => {
    if (!window.jatos) return resolve(false);
    setTimeout(resolve, PATIENCE, false);
    jatos.submitResultData(data).then(() => resolve(true), () => resolve(false));
  }).catch(() => false);
}

// JATOS 3.9.7 renamed these two.
const endRun = () => (jatos.endStudyWithoutRedirect ?? jatos.endStudyAjax)(true);
const abortRun = () => (jatos.abortStudyWithoutRedirect ?? jatos.abortStudyAjax)("no consent");

function download(data, name) {
  // The byte-order mark tells Excel the encoding.
  const href = URL.createObjectURL(new Blob(["\ufeff", data], { type: "text/csv" }));
  el("a", { href, download: name }).click();
}
