// Every page works without this. It adds the keyboard and autoplay, and keeps live pages fresh in place.
"use strict";

const STEP_MS = 1100;
const REFRESH_MS = 2000;
/** A new turn takes no answer for this long, which is longer than a double click. */
const UNSEEN_MS = 500;

document.documentElement.classList.add("scripted");

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const main = () => document.querySelector("main");

/** Whether a key is meant for the browser, or for what has the focus. */
function isTaken(event) {
  const takers = [" ", "Enter"].includes(event.key)
    ? "input, select, button, .scroll"
    : "input, select, .scroll";
  return event.altKey || event.ctrlKey || event.metaKey || event.target.matches(takers);
}

async function fetchMain(address, options) {
  const response = await fetch(address, options);
  return new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
}

function replayer(replays) {
  const links = replays.map((replay) => all(".history a", replay));
  const last = Math.max(...links.map((own) => own.length)) - 1;
  let at = 0;
  let timer = null;

  /** Hands that stand side by side go in step, each as far as it lasts. */
  function show(nth, isAsked = true) {
    at = Math.max(0, Math.min(nth, last));
    const pressed = document.activeElement?.dataset.go;
    replays.forEach((replay, which) => {
      const link = links[which][Math.min(at, links[which].length - 1)];
      const href = link.getAttribute("href");
      if (!href.startsWith("#")) {
        // A very long hand has its other steps on another page.
        if (isAsked) location.assign(link.href);
        return;
      }
      const step = document.getElementById(href.slice(1));
      const hadFocus = replay.contains(document.activeElement);
      all(".step", replay).forEach((other) => other.classList.toggle("shown", other === step));
      links[which].forEach((other) => other.removeAttribute("aria-current"));
      link.setAttribute("aria-current", "step");
      const list = link.closest(".history");
      list.scrollTop = link.offsetTop - list.clientHeight / 2;
      if (pressed && hadFocus) step.querySelector(`[data-go="${pressed}"]`).focus({ preventScroll: true });
      // Another view of this hand opens at the same step.
      if (which === 0) all(".toolbar .choices:not(.ways) a").forEach((view) => (view.hash = href));
      // Of two hands, the address follows the first that has not ended.
      if (which === links.findIndex((own) => at < own.length) && isAsked) {
        history.replaceState(null, "", href);
        document
          .getElementById("spoken")
          .replaceChildren(...step.querySelector(".caption").cloneNode(true).children);
      }
    });
    if (at === last) run(false);
  }

  function run(isOn) {
    clearInterval(timer);
    timer = isOn ? setInterval(() => show(at + 1), STEP_MS) : null;
    main().classList.toggle("running", isOn);
  }

  function go(way) {
    const plays = way === "play" && timer === null;
    run(false);
    if (way !== "play") show({ first: 0, back: at - 1, on: at + 1, last }[way]);
    else if (plays) {
      run(true);
      show(at === last ? 0 : at + 1);
    }
  }

  function followAddress() {
    const placeOf = (href) =>
      Math.max(...links.map((own) => own.findIndex((link) => link.getAttribute("href") === href)));
    const named = placeOf(location.hash);
    show(named >= 0 ? named : placeOf(`#${replays[0].querySelector(".step.shown").id}`), false);
  }

  document.addEventListener("click", (event) => {
    const control = event.target.closest("[data-go], .history a");
    if (!control || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (control.dataset.go) return go(control.dataset.go);
    run(false);
    show(Math.max(...links.map((own) => own.indexOf(control))));
  });
  document.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: "back", ArrowRight: "on", Home: "first", End: "last", " ": "play" }[event.key];
    if (!way || isTaken(event)) return;
    event.preventDefault();
    go(way);
  });
  addEventListener("hashchange", followAddress);
  followAddress();
}

/** Shows times in the visitor's own zone, and fills in the host's address, which only the browser knows. */
function localize() {
  const style = { dateStyle: "medium", timeStyle: "long" };
  all("time").forEach(
    (time) => (time.textContent = new Date(time.dateTime).toLocaleString(undefined, style)),
  );
  const top = new URL(document.querySelector(".brand").href);
  const port = top.port || (top.protocol === "https:" ? 443 : 80);
  const addresses = { pages: top.href, bots: `${top.protocol}//${top.hostname}:${port}` };
  all("[data-address]").forEach((blank) => (blank.textContent = addresses[blank.dataset.address]));
}

/** Hands in the zip that is chosen or dropped. */
function uploads() {
  async function send(form, file) {
    if (!file || !form.reportValidity()) return;
    const status = form.querySelector("[role=status]");
    status.className = "";
    status.textContent = `Sending ${file.name}…`;
    const address = `${form.dataset.action}?${new URLSearchParams(new FormData(form))}`;
    const answer = await fetch(address, { method: "POST", body: file })
      .then((response) => response.json())
      .catch(() => ({ error: "it did not reach the host; check its size, and try again" }));
    if (!answer.error) return location.reload();
    status.className = "down";
    status.textContent = `${file.name} is not handed in: ${answer.error}`;
    form.querySelector("[type=file]").value = "";
  }

  document.addEventListener("change", ({ target }) => {
    if (target.matches(".drop input")) send(target.form, target.files[0]);
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    // A zip that misses the box must not make the browser leave the page.
    document.addEventListener(type, (event) => {
      event.preventDefault();
      const box = document.querySelector(".drop");
      box?.classList.toggle("over", type === "dragover");
      if (box && type === "drop") send(box.closest("form"), event.dataTransfer.files[0]);
    });
  }
}

/** Keeps the reader's place: the focus, what is unfolded, and how far wide tables are scrolled. */
function replaceMain(fresh) {
  const stops = () => all("a, button, [tabindex]", main());
  const focused = stops().indexOf(document.activeElement);
  const scrolled = all(".scroll").map((box) => box.scrollLeft);
  for (const details of all("details[id]", fresh)) {
    details.open = document.getElementById(details.id)?.open ?? details.open;
  }
  // A form keeps what has been typed into it, and what it says.
  for (const form of all("form")) {
    all("form", fresh)
      .find((other) => other.className === form.className)
      ?.replaceWith(form);
  }
  main().replaceWith(fresh);
  localize();
  all(".scroll").forEach((box, nth) => (box.scrollLeft = scrolled[nth] ?? 0));
  stops()[focused]?.focus({ preventScroll: true });
}

async function keepFresh() {
  let isPaused = false;
  let shown = main().outerHTML;
  document.addEventListener("click", (event) => {
    if (!event.target.matches(".live")) return;
    isPaused = !isPaused;
    event.target.setAttribute("aria-pressed", String(!isPaused));
  });
  const isInUse = () =>
    isPaused || !getSelection().isCollapsed || document.activeElement.matches("input, select");
  while (main().hasAttribute("data-live")) {
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    if (document.hidden || isInUse()) continue;
    // While the server is away, the page stays as it was, and says so.
    const fresh = await fetchMain(location.href).catch(() => null);
    const sign = document.querySelector(".live");
    sign.classList.toggle("away", !fresh);
    sign.textContent = fresh ? "Live" : "No connection";
    if (fresh && fresh.outerHTML !== shown && !isInUse()) {
      shown = fresh.outerHTML;
      if (fresh.querySelector(".playing")) location.reload();
      else replaceMain(fresh);
    }
  }
}

/** The person's seat at `arena play`. */
function seat() {
  function setAmount(total, source) {
    all(".amount input").forEach((input) => input !== source && (input.value = total));
    document.querySelector(".chosen").textContent = Number(total).toLocaleString("en");
  }

  function countDiscards() {
    const set = document.querySelector(".discards");
    if (!set) return;
    const count = all(":checked", set).length;
    const most = Number(set.dataset.most);
    all("[type=checkbox]", set).forEach((box) => (box.disabled = !box.checked && count >= most));
    if (set.matches(".exact")) document.querySelector(".moves button").disabled = count !== most;
    else document.querySelector(".moves span").textContent = count === 0 ? "Stand pat" : `Draw ${count}`;
  }

  function showLatestAction() {
    const list = document.querySelector(".history");
    list.scrollTop = list.scrollHeight;
  }

  /** Readies the turn that is on the page. While the others think, it asks for the next. */
  function begin() {
    const turn = document.querySelector(".turn");
    countDiscards();
    showLatestAction();
    if (turn.matches(".waiting")) return load();
    turn.ariaDisabled = "true";
    setTimeout(() => turn.matches(".answered") || (turn.ariaDisabled = null), UNSEEN_MS);
  }

  async function load(options) {
    const fresh = await fetchMain("play", options).catch(() => null);
    // A page with no table keeps itself fresh, and one that cannot be had says so.
    if (!fresh?.querySelector(".playing")) return location.replace("play");
    main().replaceWith(fresh);
    document.title = `${fresh.querySelector("h1").textContent} · Felt Arena`;
    const turn = fresh.querySelector(".turn");
    turn.tabIndex = -1;
    turn.focus({ preventScroll: true });
    begin();
  }

  /** A bot's fault is known once it is stored, which can be a second after the page has shown its hand. */
  async function followNotice() {
    const fresh = (await fetchMain("play").catch(() => null))?.querySelector(".notice");
    if (fresh && fresh.textContent !== main().querySelector(".notice")?.textContent) {
      main().querySelector(".notice")?.remove();
      // It goes below the table, so that no button moves under the pointer.
      main().querySelector(".stage").append(fresh);
    }
    setTimeout(followNotice, REFRESH_MS);
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    event.preventDefault();
    if (form.ariaDisabled) return;
    form.ariaDisabled = "true";
    form.classList.add("answered");
    load({ method: "POST", body: new URLSearchParams(new FormData(form, event.submitter)) });
  });
  document.addEventListener("input", (event) => {
    if (event.target.matches(".amount input")) setAmount(event.target.value, event.target);
    countDiscards();
  });
  document.addEventListener(
    "click",
    (event) => event.target.dataset.to && setAmount(event.target.dataset.to),
  );
  document.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
    const control = all("[data-key]").find((one) => one.dataset.key === event.key.toLowerCase());
    if (!control) return;
    event.preventDefault();
    control.click();
  });
  begin();
  setTimeout(followNotice, REFRESH_MS);
}

localize();
if (document.querySelector(".upload")) uploads();
if (document.querySelector(".replay")) replayer(all(".replay"));
if (document.querySelector(".playing")) seat();
else if (main().hasAttribute("data-live")) keepFresh();
