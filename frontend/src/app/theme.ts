import { bridge } from "../host/host";
import { get, useSession } from "./session";

/** Gives the page the theme in the settings, or the system's, as either changes. */
export function followTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let told = "";
  const apply = () => {
    const chosen = get().settings?.["desktop.theme"] ?? (told || "system");
    const theme = chosen === "system" ? (system.matches ? "dark" : "light") : chosen;
    document.documentElement.dataset.theme = theme;
    if (chosen !== told) void bridge?.SetTheme(chosen);
    told = chosen;
  };
  system.addEventListener("change", apply);
  useSession.subscribe((now, before) => now.settings !== before.settings && apply());
  apply();
}
