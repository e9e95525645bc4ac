// Tells the server that this page is still open, and leaves it once the visit has ended.
(() => {
  const form = document.getElementById("visit");
  if (!form) return;
  const REPORT_MS = 60000;
  const TICK_MS = 2000;
  const RETRY_MS = 5000;
  const TIMEOUT_MS = 15000;
  let due = Date.now() + REPORT_MS;

  async function report() {
    due = Date.now() + REPORT_MS;
    const options = { method: "POST", body: new URLSearchParams(new FormData(form)), signal: AbortSignal.timeout(TIMEOUT_MS) };
    const response = await fetch(form.dataset.stillOpen, options).catch(() => null);
    if (!response) due = Date.now() + RETRY_MS;
    else if (response.status === 403 && !document.querySelector("[data-unsaved]")) location.replace(form.dataset.ended);
  }

  // By the clock, as timers stand still while a laptop sleeps.
  setInterval(() => Date.now() >= due && report(), TICK_MS);
  document.addEventListener("visibilitychange", () => document.hidden || document.body.hidden || report());

  // History would keep the form that led here, whose proof could reopen the visit. A solution's form has none.
  if (document.getElementById("main")) history.replaceState(null, "");
  // A page that Back brings out of the browser's memory is asked for afresh, and shows nothing meanwhile.
  addEventListener("pagehide", () => {
    document.body.hidden = true;
    due = Infinity;
  });
  addEventListener("pageshow", (event) => event.persisted && location.reload());
})();
