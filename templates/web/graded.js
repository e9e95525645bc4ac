// Graded work and the instructors' pages. Each works without this.
(() => {
  document.querySelector("[data-send-at-once]")?.submit();
  document.querySelector("[data-close-registration]")?.addEventListener("click", () => {
    (window.opener || window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
  });
  const zones = document.querySelector("select[data-guess]");
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zones && [...zones.options].some((option) => option.value === here)) zones.value = here;

  const form = document.getElementById("homework");
  const status = form?.querySelector("#status");
  if (!status) return;
  const PAUSE_MS = 700;
  const RETRY_MS = 5000;
  const TIMEOUT_MS = 15000;
  let queue = Promise.resolve();
  let timer;
  let isWaiting = false;
  let isCutOff = false;
  let isHeld = false;

  async function exchange() {
    if (!isWaiting) return;
    isWaiting = false;
    const body = new URLSearchParams(new FormData(form));
    const headers = { "X-Changes-Only": "1" };
    const response = await fetch(form.action, { method: "POST", body, headers, keepalive: true, signal: AbortSignal.timeout(TIMEOUT_MS) });
    isCutOff = false;
    if ([403, 404, 409].includes(response.status)) return say(form.dataset.closed, true);
    await showChanges(response);
    if (isWaiting) return;
    delete form.dataset.unsaved;
    say(isHeld ? form.dataset.back : form.dataset.saved, isHeld);
  }

  function say(text, failed = false) {
    status.className = failed ? "failed" : "meta tally";
    status.textContent = text;
  }

  // One request at a time, so that an older draft never lands after a newer one.
  function save() {
    queue = queue.then(exchange).catch((error) => {
      isCutOff = error instanceof TypeError;
      say(isHeld ? form.dataset.held : form.dataset.failed, true);
      saveAfter(RETRY_MS);
    });
    return queue;
  }

  function saveAfter(delay) {
    isWaiting = true;
    clearTimeout(timer);
    timer = setTimeout(save, delay);
  }

  form.addEventListener("input", () => {
    form.dataset.unsaved = "";
    isHeld &&= isCutOff;
    if (status.className !== "failed") say("");
    saveAfter(PAUSE_MS);
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches(".part input")) return;
    event.preventDefault();
    saveAfter(0);
  });
  document.addEventListener("visibilitychange", () => document.hidden && save());
  addEventListener("beforeunload", (event) => {
    if (isCutOff && "unsaved" in form.dataset) event.preventDefault();
  });

  // Signing out, or sending the form with no connection, would lose what was typed, so that is saved first.
  let isChecked = false;
  document.addEventListener("submit", async (event) => {
    const isAtRisk = event.target === form ? isCutOff || !navigator.onLine : "unsaved" in form.dataset;
    if (isChecked || !isAtRisk) return void (isWaiting = false);
    event.preventDefault();
    isWaiting = true;
    await save();
    isHeld = isCutOff;
    if (isHeld) return say(form.dataset.held, true);
    isChecked = true;
    event.target.requestSubmit(event.submitter);
    isChecked = false;
  });
})();
