// The replay page: a match's shots, and the one that is open.
import { api, byId, fill, h, tabs, toast, unlock, watch } from "./common.js";
import { decision } from "./replay-decision.js";
import { Player } from "./replay-player.js";
import { draw, verdict } from "./words.js";

const AWAIT_FOOTAGE_MS = 400;
const KEYS = {
  ArrowLeft: () => player.step(-1), ArrowRight: () => player.step(1), ",": () => player.step(-1), ".": () => player.step(1),
  " ": () => player.toggle(), z: () => player.zoom(),
};

const asked = new URLSearchParams(location.search);
const wanted = { match: Number(asked.get("match")) || null, shot: Number(asked.get("shot")) || null };
let player = null, latestRefresh = 0, lastState = null, camera = null;

function choose(match, shot) {
  Object.assign(wanted, { match, shot });
  history.replaceState(null, "", `?match=${match}${shot ? `&shot=${shot}` : ""}`);
  scrollTo(0, 0);
  refresh();
}

const marks = shot => ["changed", "disputed"].filter(name => shot[name]).map(name => [" ", h("span", { class: "tag" }, name)]);
const title = shot => [`Shot ${shot.number}`, shot.shooter].filter(Boolean).join(" · ");
// The call's first word is its verdict.
const call = shot => (shot.verdict ? [verdict(shot.verdict), shot.call.replace(/^\w+:?/, "")] : h("span", { class: "dim" }, shot.call));

function shotRow(shot) {
  const picture = shot.footage ? h("img", { class: "thumb", src: `/api/replay/${shot.id}/thumbnail.jpg`, alt: "", loading: "lazy" }) : h("small", { class: "thumb" }, "No footage");
  return h("button", { class: "shot", "data-shot": shot.id, onclick: () => choose(shot.match, shot.id) },
    picture, h("span", {}, h("b", {}, title(shot), marks(shot)), h("span", {}, call(shot))));
}

function showList(list, openId) {
  const day = at => new Date(at).toLocaleString([], { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
  const option = ({ id, at, players }) => h("option", { value: id, selected: id === list.match }, [`Match ${id}`, players, day(at)].filter(Boolean).join(" · "));
  const matches = h("select", { "aria-label": "Match", onchange: () => choose(Number(matches.value), null) }, list.matches.map(option));
  draw(byId("shots"), list, () => [h("h2", {}, "Shots, latest first"), matches, list.shots.map(shotRow).reverse()]);
  byId("shots").hidden = !list.matches.length;
  for (const row of document.querySelectorAll("[data-shot]")) row.setAttribute("aria-current", Number(row.dataset.shot) === openId);
}

function heading(shot, shots) {
  const arrow = (label, text, other) => h("button", { "aria-label": label, disabled: !other, onclick: () => choose(other.match, other.id) }, text);
  return [
    arrow("Previous shot", "‹", shots[shot.number - 2]),
    h("div", {}, h("h1", {}, title(shot), marks(shot)), h("p", {}, call(shot), h("a", { href: "#shots" }, "All\u00a0shots"))),
    arrow("Next shot", "›", shots[shot.number]),
  ];
}

function evidence({ id, footage, saving, lack, evidence: { clauses, doubts, findings, candidates } }) {
  return [
    h("h2", {}, "Evidence"),
    doubts.map(text => h("p", { class: "notice" }, text)),
    clauses.map(text => h("blockquote", {}, text)),
    findings.map(text => h("p", {}, text)),
    footage ? h("img", { src: `/api/replay/${id}/evidence.jpg`, alt: "The frames before and after the first contact" }) : h("p", { class: "dim" }, saving ? "Waiting for the footage…" : lack),
    h("ul", {}, candidates.map(text => h("li", {}, text))),
  ];
}

function showShot(shot, shots) {
  byId("shot").hidden = !shot;
  if (player?.shot.id !== shot?.id || player?.shot.footage !== shot?.footage) {
    player?.close();
    player = shot && new Player(shot);
    fill(byId("player"), player?.element);
  }
  if (!shot) return;
  const { paths, tracks, times_s, ...record } = shot;
  draw(byId("heading"), [record, shots.length], () => heading(shot, shots));
  draw(byId("evidence"), record, () => evidence(shot));
  draw(byId("decision"), record, () => decision(shot));
}

function noShots() {
  if (camera.status === "ended") return "The video has ended, and no shot was found in it. It must show the whole table from a camera that keeps still.";
  return camera.problem ?? "No shots yet. Each one appears here as soon as its balls have stopped.";
}

function explain(text) {
  Object.assign(byId("empty"), { textContent: text, hidden: !text });
}

// A shot stays open while play goes on: a new one joins the list, and does not take the screen.
async function refresh() {
  const mine = ++latestRefresh;
  try {
    const chosen = wanted.shot && await api(`/api/replay/${wanted.shot}`);
    const match = chosen?.match ?? wanted.match, list = await api(`/api/replay${match ? `?match=${match}` : ""}`);
    const shot = chosen ?? (list.shots.length ? await api(`/api/replay/${list.shots.at(-1).id}`) : null);
    if (mine !== latestRefresh) return;
    wanted.shot = shot?.id ?? null;
    explain(shot ? "" : noShots());
    showShot(shot, list.shots);
    showList(list, wanted.shot);
    if (list.shots.some(one => one.saving)) setTimeout(() => mine === latestRefresh && refresh(), AWAIT_FOOTAGE_MS);
  } catch (error) {
    player ? toast(error.message) : explain(error.message);
  }
}

// Space and the arrows keep their usual meaning on a control that has one.
document.addEventListener("keydown", event => {
  const taken = event.target.closest(event.key === " " ? "dialog, select, button, input" : "dialog, select");
  if (!player || !KEYS[event.key] || taken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
});

byId("page").prepend(tabs("replay"));
unlock().then(() => watch(state => {
  camera = state.camera;
  const now = `${state.seen} ${camera.status}`;
  if (now !== lastState) refresh();
  lastState = now;
}), error => explain(error.message));
