// In order: each browser's user agent also names the ones below it.
const BROWSERS = {
  Edge: /Edg/,
  Opera: /OPR/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrom|CriOS/,
  Safari: /WebKit/,
};
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  ChromeOS: /CrOS/,
  macOS: /Macintosh/,
  Windows: /Windows/,
  Linux: /Linux/,
};

function first(patterns: Record<string, RegExp>): string | undefined {
  return Object.entries(patterns).find(([, pattern]) => pattern.test(navigator.userAgent))?.[0];
}

/** An iPad says that it is a Mac. */
function system(): string | undefined {
  const said = first(SYSTEMS);
  return said === "macOS" && navigator.maxTouchPoints > 1 ? "iPad" : said;
}

function isInstalled(): boolean {
  return matchMedia("(display-mode: standalone)").matches;
}

/** There, only the installed app takes push, and it has a storage of its own. */
export function isInAppleBrowser(): boolean {
  return ["iPhone", "iPad"].includes(system() ?? "") && !isInstalled();
}

/** "Safari on iPhone" */
export function deviceName(): string {
  return [isInstalled() ? "The app" : (first(BROWSERS) ?? "A browser"), system()]
    .filter(Boolean)
    .join(" on ");
}
