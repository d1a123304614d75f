/* What htmx and plain HTML leave to do: a lost connection, menus, and forms that ask first. */
"use strict";
(() => {
  const RETRY_MS = 1000;
  const trouble = document.getElementById("trouble");
  const lastPolled = new Map();
  const toRepeat = new Map();
  let probe = null;

  function say(message) {
    trouble.textContent = message;
    trouble.hidden = !message;
  }

  // Polls carry on by themselves. Other requests only read, so they are safe to repeat once the service is back.
  function lose({ elt, requestConfig }) {
    say("The connection to the service is lost. Trying again…");
    if (!elt.hasAttribute("data-poll")) toRepeat.set(elt, requestConfig);
    probe ??= setInterval(() => fetch("/healthz").then((answer) => answer.ok && recover(), () => {}), RETRY_MS);
  }

  function recover() {
    clearInterval(probe);
    probe = null;
    say("");
    for (const [source, { verb, path }] of toRepeat) if (source.isConnected) htmx.ajax(verb, path, { source });
    toRepeat.clear();
  }

  for (const name of ["htmx:sendError", "htmx:timeout"]) document.addEventListener(name, (event) => lose(event.detail));

  document.addEventListener("htmx:responseError", ({ detail }) => {
    const { status, responseText } = detail.xhr;
    if (status === 401 || (status === 404 && detail.elt.hasAttribute("data-poll"))) return location.reload();
    if (status > 500) return lose(detail);
    const isProblem = detail.xhr.getResponseHeader("Content-Type")?.includes("json");
    say(isProblem ? JSON.parse(responseText).detail : `The service answered with status ${status}.`);
  });

  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.isError) return;
    if (probe) recover();
    if (!detail.requestConfig.elt.hasAttribute("data-poll")) return say("");
    // An unchanged answer would only disturb the focus, a selection or a scrolled table.
    detail.shouldSwap &&= lastPolled.get(detail.pathInfo.requestPath) !== detail.serverResponse;
    lastPolled.set(detail.pathInfo.requestPath, detail.serverResponse);
  });

  const openMenus = () => [...document.querySelectorAll(".menu[open]")];
  for (const name of ["click", "focusin"]) {
    document.addEventListener(name, ({ target }) => openMenus().forEach((menu) => (menu.open = menu.contains(target))));
  }
  document.addEventListener("keydown", ({ key }) => {
    for (const menu of key === "Escape" ? openMenus() : []) {
      menu.open = false;
      menu.querySelector("summary").focus();
    }
  });

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.method !== "post") return;
    // A double click must not start the work twice.
    if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return event.preventDefault();
    form.ariaBusy = "true";
    setTimeout(() => (form.ariaBusy = null), 3000);
  });

  document.querySelector(".error:not(:empty)")?.scrollIntoView({ block: "center" });
})();
