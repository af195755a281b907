// Steps through a solution. Without this script, and in print, every step shows.
"use strict";
const steps = [...document.querySelectorAll(".step")];
const nav = document.body.appendChild(document.createElement("nav"));
// The index of the latest step, or null while all of them show.
let latest = null;

function button(label, action) {
  const element = nav.appendChild(document.createElement("button"));
  element.textContent = label;
  element.addEventListener("click", action);
  return element;
}

function show(index) {
  latest = index === null ? null : Math.max(0, Math.min(index, steps.length - 1));
  const isStepping = latest !== null;
  steps.forEach((step, at) => {
    step.classList.toggle("ahead", isStepping && at > latest);
    step.classList.toggle("latest", at === latest);
  });
  for (const section of document.querySelectorAll("section")) {
    section.classList.toggle("ahead", isStepping && !section.querySelector(".step:not(.ahead)"));
  }
  back.hidden = place.hidden = next.hidden = !isStepping;
  toggle.textContent = isStepping ? "Show all" : "Step through";
  if (isStepping) {
    place.textContent = `${latest + 1} / ${steps.length}`;
    steps[latest].scrollIntoView({ block: "nearest" });
  }
}

const back = button("← Back", () => show(latest - 1));
const place = nav.appendChild(document.createElement("output"));
const next = button("Next →", () => show(latest + 1));
const toggle = button("", () => show(latest === null ? 0 : null));

document.addEventListener("keydown", (event) => {
  const moves = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, End: Infinity, Home: -Infinity };
  if (latest !== null && event.key in moves && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    show(latest + moves[event.key]);
  }
});
show(null);
