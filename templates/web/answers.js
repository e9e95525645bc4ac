// Sends the answer form without leaving the page. The server reads and marks; nothing is judged here.
(() => {
  const form = document.getElementById("answers");
  if (!form) return;
  const status = document.getElementById("status");
  const PAUSE_MS = 300;
  const TIMEOUT_MS = 15000;
  let queue = Promise.resolve();
  let typing;

  // One request at a time, since each carries the state that the one before it returned.
  function send(action, then, body) {
    const isEcho = action === "read";
    queue = queue
      .then(() => form.classList.toggle("busy", !isEcho))
      .then(() => exchange(action, body))
      .then(then, () => isEcho || say(form.dataset.failed, true))
      .finally(() => form.classList.remove("busy"));
  }

  const fields = () => new URLSearchParams(new FormData(form));

  // A phone may reload the tab while its owner is in the calculator, so the tab keeps the work.
  // Pasted data have no address of their own to keep it under, and storage may be blocked.
  function draft(text) {
    try {
      if (form.elements.data) return null;
      return text ? sessionStorage.setItem(location.pathname, text) : sessionStorage.getItem(location.pathname);
    } catch {
      return null;
    }
  }

  async function exchange(action, body = fields()) {
    body.set("do", action);
    const options = { method: "POST", body, headers: { "X-Changes-Only": "1" }, signal: AbortSignal.timeout(TIMEOUT_MS) };
    const response = await fetch(location.pathname, options);
    await showChanges(response);
    hideStaleVerdicts();
    draft(String(fields()));
  }

  function hideStaleVerdicts() {
    for (const checked of form.querySelectorAll("[name^='checked.']")) {
      const answer = form.elements[checked.name.replace("checked.", "answer.")];
      checked.nextElementSibling.hidden = answer.value !== checked.value;
    }
  }

  function say(text, failed = false) {
    status.className = failed ? "failed" : "unseen";
    status.textContent = "";
    // A screen reader repeats the same words only if they are taken away first.
    setTimeout(() => (status.textContent = text), 50);
  }

  function report(action, part, wasFinished) {
    const finish = form.querySelector(".finish");
    const marks = [...(part || form).querySelectorAll(".mark:not([hidden])")];
    const spoken = (mark) => `${mark.closest(".part").querySelector(".letter").textContent}: ${mark.innerText}`;
    if (!action.startsWith("check")) {
      say("");
      (part || form).querySelector(".working")?.focus();
      return;
    }
    const result = finish && !wasFinished ? finish.querySelector("h2") : !part && form.querySelector(".tally");
    say([...marks.map(spoken), result?.textContent].filter(Boolean).join(". "));
    if (!part) {
      const unfinished = form.querySelector(".part:not(:has(.mark.correct, .mark.follow-through)) input");
      (finish || unfinished)?.focus();
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    clearTimeout(typing);
    const action = event.submitter?.value || "check";
    const part = event.submitter?.closest(".part");
    const wasFinished = form.querySelector(".finish");
    send(action, () => report(action, part, wasFinished));
  });

  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches(".part input")) return;
    event.preventDefault();
    form.requestSubmit(event.target.closest(".part").querySelector(".check"));
  });

  form.addEventListener("input", ({ target }) => {
    hideStaleVerdicts();
    clearTimeout(typing);
    if (target.type === "text") typing = setTimeout(() => send("read"), PAUSE_MS);
  });

  if (draft()) {
    const saved = new URLSearchParams(draft());
    for (const [name, value] of saved) if (name.startsWith("answer.") && form.elements[name]) form.elements[name].value = value;
    send("start", undefined, saved);
  }
})();
