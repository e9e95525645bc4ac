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
  let isUnsaved = false;

  async function exchange() {
    if (!isUnsaved) return;
    isUnsaved = false;
    const body = new URLSearchParams(new FormData(form));
    const headers = { "X-Changes-Only": "1" };
    const response = await fetch(form.action, { method: "POST", body, headers, keepalive: true, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.status === 409 || response.status === 403) return say(form.dataset.closed, true);
    await showChanges(response);
    if (!isUnsaved) say(form.dataset.saved);
  }

  function say(text, failed = false) {
    status.className = failed ? "failed" : "meta tally";
    status.textContent = text;
  }

  // One request at a time, so that an older draft never lands after a newer one.
  function save() {
    queue = queue.then(exchange).catch(() => {
      say(form.dataset.failed, true);
      saveAfter(RETRY_MS);
    });
  }

  function saveAfter(delay) {
    isUnsaved = true;
    clearTimeout(timer);
    timer = setTimeout(save, delay);
  }

  form.addEventListener("input", () => {
    if (status.className !== "failed") say("");
    saveAfter(PAUSE_MS);
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches(".part input")) return;
    event.preventDefault();
    saveAfter(0);
  });
  form.addEventListener("submit", () => (isUnsaved = false));
  document.addEventListener("visibilitychange", () => document.hidden && save());
})();
