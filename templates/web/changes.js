// Puts each element of a reply in place of the one with its id.
async function showChanges(response) {
  if (!response.ok) throw new Error(response.statusText);
  const changes = document.createElement("template");
  changes.innerHTML = await response.text();
  for (const fresh of changes.content.children) {
    const old = document.getElementById(fresh.id);
    old.className = fresh.className;
    if (old.innerHTML !== fresh.innerHTML) old.replaceChildren(...fresh.childNodes);
  }
}
