/** Defines `connectFilter` for a page's script. It calls `apply` when the form changes, and gives the form its keys. */
export const FILTER_FORM_SCRIPT = `
function connectFilter(form, apply) {
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      form.reset();
      apply();
    } else if (event.key === "/" && event.target !== form.words && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      form.words.focus();
    }
  });
}
`;
