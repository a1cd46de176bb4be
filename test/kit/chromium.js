import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

const DISABLED_FEATURES = [
  // Each window would render pages for its address bar and keep a spare process, which doubles the cost of opening one.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "SpareRendererForSitePerProcess",
  // This list replaces Playwright's, so it repeats those that call other hosts or change how a page loads and closes.
  "AimEnabled",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
];

/** The browser that CHROMIUM_PATH names, or else the first on PATH. */
export function findChromium() {
  const { CHROMIUM_PATH, PATH = "" } = process.env;
  if (CHROMIUM_PATH) return CHROMIUM_PATH;
  return NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);
}

export async function launchChromium() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error("Chromium is not installed. Put it on PATH, or set CHROMIUM_PATH.");
  // Loaded only now, since Jest's configuration imports this file.
  const { chromium } = await import("playwright-core");
  const args = ["--disable-gpu", "--disable-quic", `--disable-features=${DISABLED_FEATURES.join(",")}`];
  return chromium.launch({ executablePath, args });
}
