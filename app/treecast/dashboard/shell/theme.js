// Light or dark: the system's choice, until the user makes another.

const NAME = "treecast.theme";
const system = matchMedia("(prefers-color-scheme: dark)");

export function offerThemes(button) {
  const systemTheme = () => (system.matches ? "dark" : "light");
  const otherTheme = () =>
    (localStorage.getItem(NAME) ?? systemTheme()) === "dark" ? "light" : "dark";

  function apply() {
    document.documentElement.style.colorScheme = localStorage.getItem(NAME) ?? "";
    button.textContent = otherTheme() === "dark" ? "Dark" : "Light";
    button.ariaLabel = `Switch to the ${otherTheme()} theme`;
  }

  button.addEventListener("click", () => {
    if (otherTheme() === systemTheme()) localStorage.removeItem(NAME);
    else localStorage.setItem(NAME, otherTheme());
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}
