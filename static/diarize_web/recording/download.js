// Each Download link takes its format from the list beside it, and those options that it names.
document.getElementById("download").addEventListener("click", (event) => {
  const link = event.target.closest("a[data-options]");
  if (!link) return;
  const form = link.closest("form");
  if (!form.reportValidity()) event.preventDefault();
  const values = new FormData(form);
  if (values.get("overlap")) values.set(values.get("overlap"), "true");
  const names = link.dataset.options.split(" ");
  link.href = link.parentNode.querySelector("select")?.value ?? link.pathname;
  link.search = new URLSearchParams([...values].filter(([name, value]) => value && names.includes(name)));
});
