// Takes input only: the saved file holds the changed fields, and `clusterlib grade` adds them up.
const form = document.querySelector("form");
const fields = [...form.querySelectorAll("input, textarea")];
const isChanged = (field) => field.value !== field.defaultValue;
const saved = new Set();

function describe(field) {
  const { student, basis } = field.closest(".answer").dataset;
  return { student, basis, column: field.name };
}

// The browser keeps a draft of each field, for as long as its answer and mark stay the same.
const draftName = (field) => JSON.stringify([location.pathname, describe(field)]);

function showProgress() {
  const points = fields.filter((field) => field.type === "number");
  const marked = points.filter((field) => field.value !== "").length;
  form.querySelector("[role=status]").textContent = `${marked} of ${points.length} marked`;
}

for (const field of fields) {
  const draft = JSON.parse(localStorage.getItem(draftName(field)));
  if (draft?.over === field.defaultValue) field.value = draft.text;
  else localStorage.removeItem(draftName(field));
}
showProgress();

form.addEventListener("input", ({ target }) => {
  const draft = { text: target.value, over: target.defaultValue };
  localStorage.setItem(draftName(target), JSON.stringify(draft));
  showProgress();
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.type === "number") {
    event.preventDefault();
    fields[fields.indexOf(event.target) + 2]?.focus();
  }
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  fields.filter(isChanged).forEach((field) => saved.add(field));
  const content = {
    assignment: form.dataset.assignment,
    saved: new Date().toISOString(),
    marks: [...saved].map((field) => ({ ...describe(field), text: field.value })),
  };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(content, null, 1)]));
  link.download = `written-marks-${content.saved.slice(0, 19).replaceAll(":", "")}.json`;
  link.click();
});
