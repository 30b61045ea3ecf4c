// While the server cannot be reached, nothing on the page may pass for fresh.

const banner = document.querySelector("#outage");

export function reportOutage(problem) {
  const message = problem ? `${problem.message} Do not act on this page: it is not updating.` : "";
  if (banner.textContent !== message) banner.textContent = message;
  banner.hidden = !problem;
  document.body.classList.toggle("outage", Boolean(problem));
}
