// Steps through each counterexample. All that it shows is set as text.
"use strict";

for (const trace of document.querySelectorAll(".trace")) {
  const rows = [...trace.querySelectorAll(".step")];
  const steps = rows.map((row) => JSON.parse(row.dataset.step));
  const last = rows.length - 1;
  let current = 0;

  const unfold = () => {
    trace.querySelector(".fold")?.remove();
    rows.forEach((row) => row.classList.remove("folded"));
  };

  const show = (index) => {
    current = index;
    const step = steps[index];
    if (rows[index].classList.contains("folded")) unfold();
    rows.forEach((row, at) => {
      row.classList.toggle("current", at === index);
      row.classList.toggle("seen", at === step.saw);
    });
    trace.querySelector("h4").textContent = `After step ${index + 1} of ${rows.length}`;
    trace.querySelector(".source").textContent = step.source;
    const state = new Map(Object.entries(JSON.parse(trace.dataset.start)));
    for (const { sets } of steps.slice(0, index + 1))
      for (const [name, value] of Object.entries(sets)) state.set(name, value);
    const list = trace.querySelector("dl");
    list.replaceChildren();
    for (const [name, value] of state)
      for (const [tag, text] of [["dt", name], ["dd", value]]) {
        const item = list.appendChild(document.createElement(tag));
        item.textContent = text;
        item.classList.toggle("changed", Object.hasOwn(step.sets, name));
      }
  };

  trace.addEventListener("keydown", (event) => {
    const next = current < last ? current + 1 : Number(trace.dataset.loop ?? last);
    const previous = Math.max(0, current - 1);
    const targets = {
      ArrowDown: next, ArrowRight: next, ArrowUp: previous, ArrowLeft: previous, Home: 0, End: last,
    };
    if (!(event.key in targets)) return;
    event.preventDefault();
    show(targets[event.key]);
    rows[current].scrollIntoView({ block: "nearest" });
  });
  rows.forEach((row, index) => row.addEventListener("click", () => show(index)));
  trace.querySelector(".fold button")?.addEventListener("click", () => {
    unfold();
    trace.focus();
  });
  show(0);
}

for (const link of document.querySelectorAll("a[href^='#']"))
  link.addEventListener("click", () => (document.getElementById(link.hash.slice(1)).open = true));
