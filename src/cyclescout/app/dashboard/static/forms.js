/* Forms: their state in the address, errors that take the focus, and questions before anything is destroyed. */
"use strict";
(() => {
  const BUSY_MS = 3000;

  function focusError(error) {
    const described = error && document.querySelector(`[aria-describedby~="${error.id}"]`);
    if (!described) return error?.scrollIntoView({ block: "center" });
    const field = described.matches("fieldset") ? (described.querySelector("input:not([type=hidden])") ?? described) : described;
    described.closest("details")?.setAttribute("open", "");
    error.scrollIntoView({ block: "center" });
    field.focus({ preventScroll: true });
  }

  function markErrors() {
    for (const error of document.querySelectorAll(".field > .error")) {
      error.parentElement.querySelector("[aria-describedby]").ariaInvalid = error.textContent ? "true" : null;
    }
  }

  function showRefusal() {
    markErrors();
    const error = document.querySelector(".error:not(:empty)");
    if (error) focusError(error);
    else document.querySelector("[data-question]")?.focus();
  }

  // The service would cut the connection, and the browser would then show no reason.
  function refusesLargeFiles(form) {
    const input = form.querySelector("[data-max-bytes]");
    if (!input || [...input.files].reduce((sum, file) => sum + file.size, 0) <= input.dataset.maxBytes) return false;
    document.getElementById(`error-${input.id}`).textContent = input.dataset.tooLarge;
    showRefusal();
    return true;
  }

  document.addEventListener("htmx:confirm", (event) => {
    const { elt } = event.detail;
    if (!elt.matches("[data-submit]")) return;
    // A double click must not start the work twice.
    if (elt.form.ariaBusy || refusesLargeFiles(elt.form)) return event.preventDefault();
    elt.form.ariaBusy = "true";
  });

  document.addEventListener("htmx:beforeOnLoad", (event) => {
    const { requestConfig, xhr } = event.detail;
    // A late preview must not change the address after Start has.
    if (requestConfig.elt.matches("form[aria-busy]")) return event.preventDefault();
    const address = xhr.getResponseHeader("Form-Address");
    if (address) history.replaceState(null, "", address);
  });

  document.addEventListener("htmx:afterRequest", ({ detail: { requestConfig, xhr, successful } }) => {
    const { elt } = requestConfig;
    if (!elt.matches("[data-submit]")) return markErrors();
    if (xhr.getResponseHeader("HX-Redirect")) return;
    document.querySelector("form[aria-busy]")?.removeAttribute("aria-busy");
    if (successful) showRefusal();
  });

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.method !== "post") return;
    if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return event.preventDefault();
    form.ariaBusy = "true";
    setTimeout(() => (form.ariaBusy = null), BUSY_MS);
  });

  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#error-"]');
    const suggestion = event.target.closest("[data-fill]");
    if (link) {
      event.preventDefault();
      focusError(document.getElementById(link.hash.slice(1)));
    } else if (suggestion) {
      const field = document.getElementById(suggestion.dataset.fill);
      field.value = suggestion.value;
      field.dispatchEvent(new Event("input", { bubbles: true }));
      field.focus();
    }
  });

  // An answer holds for what was asked, so the question goes when that changes.
  document.addEventListener("input", () => document.querySelector("[data-question]")?.remove());

  // A browser may bring a page back with only some of its fields. The address has them all.
  addEventListener("pageshow", ({ persisted }) => persisted && document.querySelector("[data-submit]") && location.reload());

  showRefusal();
})();
