/* What htmx and plain HTML leave to do: a lost connection, a refused request, menus, and the user's place. */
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

  // Polls carry on by themselves. A form's work is not started unasked. Other requests only read, so they are repeated.
  function lose({ requestConfig }) {
    const { elt } = requestConfig;
    if (elt.hasAttribute("data-submit")) return say("The service did not answer. The form is as you left it, so try again shortly.");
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

  // An address with a query is about one part of its page. On Back or a reload, the browser knows the place better.
  if (location.search && !location.hash && performance.getEntriesByType("navigation")[0].type === "navigate") {
    document.fonts.ready.then(() => document.querySelector("[data-shown-by-query]")?.scrollIntoView());
  }

  // htmx keeps the focus on an element whose id comes back. One that does not come back names its heir.
  document.addEventListener("htmx:afterSwap", ({ detail }) => {
    document.getElementById(detail.requestConfig?.elt.dataset.thenFocus)?.focus({ preventScroll: true });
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
})();
