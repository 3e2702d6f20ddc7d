import { api, byId, fill, h, svg, tabs, toast, unlock } from "./common.js";

const REFRESH_MS = 700;
// A handle's radius on the screen: about a fingertip.
const HANDLE_PX = 20;
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FIRST_GUESS = [[.15, .2], [.85, .2], [.85, .8], [.15, .8]];

const picture = byId("picture"), drawing = byId("fit");
let shown = "", corners = [];

function handle(index, radius, outline) {
  const element = svg("g", { class: "handle", tabindex: 0, role: "button", "aria-label": `Corner ${index + 1}` },
    svg("circle", { r: radius }), svg("path", { d: `M${-radius} 0H${radius}M0 ${-radius}V${radius}` }),
    svg("text", { x: radius * 1.2, y: -radius * .8, "font-size": radius * .8 }, index + 1));
  const place = () => element.setAttribute("transform", `translate(${corners[index]})`);
  const move = (du, dv) => {
    corners[index] = [corners[index][0] + du, corners[index][1] + dv];
    outline.setAttribute("points", corners.join(" "));
    place();
  };
  let held = null;
  element.onpointerdown = event => { held = event; element.setPointerCapture(event.pointerId); };
  element.onlostpointercapture = () => { held = null; };
  element.onpointermove = event => {
    if (!held) return;
    const scale = drawing.viewBox.baseVal.width / drawing.clientWidth;
    move((event.clientX - held.clientX) * scale, (event.clientY - held.clientY) * scale);
    held = event;
  };
  element.onkeydown = event => { if (event.key in NUDGES) { event.preventDefault(); move(...NUDGES[event.key]); } };
  place();
  return element;
}

function drawFit({ size_px: [width, height], fit }) {
  corners = fit?.corners_px ?? FIRST_GUESS.map(([x, y]) => [x * width, y * height]);
  const radius = HANDLE_PX * width / byId("view").clientWidth, moved = svg("polygon", { class: "outline moved" });
  drawing.setAttribute("viewBox", `-.5 -.5 ${width} ${height}`);
  fill(drawing,
    fit && svg("polygon", { class: "outline", points: fit.outline_px.join(" ") }),
    fit && svg("text", { x: fit.head_px[0], y: fit.head_px[1], "font-size": radius * .8 }, fit.head_known ? "HEAD" : "HEAD?"),
    moved, corners.map((_, index) => handle(index, radius, moved)));
}

function show(setup) {
  const fitted = setup.fit && `The table fits to within ${setup.fit.error_mm} mm.`;
  byId("status").textContent = [fitted, setup.problem].filter(Boolean).join(" ");
  for (const id of ["view", "help", "actions"]) byId(id).hidden = !setup.size_px;
  const key = JSON.stringify([setup.size_px, setup.fit]);
  if (setup.size_px && key !== shown) drawFit(setup);
  shown = key;
}

function showFindings({ findings }) {
  const finding = ({ name, ok, measured, advice }) => h("div", { class: "finding" },
    h("span", { class: `verdict ${ok ? "legal" : "foul"}` }, ok ? "Good" : "Mend"), h("p", {}, h("b", {}, name), `: ${measured}`), !ok && h("p", { class: "dim" }, advice));
  byId("findings").hidden = false;
  fill(byId("findings"), h("h2", {}, "Findings"), findings.map(finding));
}

function task(label, path, body, done, style) {
  const onclick = async () => {
    button.disabled = true;
    await api(path, body()).then(done, error => toast(error.message));
    button.disabled = false;
  };
  const button = h("button", { class: style, onclick }, label);
  return button;
}

async function refresh() {
  if (!document.hidden) {
    const setup = await api("/api/setup").catch(error => ({ problem: error.message }));
    show(setup);
    if (setup.size_px && picture.complete) picture.src = `/api/picture.jpg?at=${Date.now()}`;
  }
  setTimeout(refresh, REFRESH_MS);
}

const saved = setup => { shown = ""; show(setup); toast(setup.saves ? "The calibration is saved." : "The fit is in use for this video."); };
document.querySelector("main").prepend(tabs("setup"));
fill(byId("actions"),
  task("Fit to the handles", "/api/setup/fit", () => ({ corners_px: corners }), saved, "primary"),
  task("Find the table", "/api/setup/fit", () => ({}), saved),
  task("Swap the ends", "/api/setup/turn", () => ({}), saved),
  task("Check the picture", "/api/setup/check", () => ({}), showFindings));
unlock().then(refresh, error => { byId("status").textContent = error.message; });
