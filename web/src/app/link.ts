import { signIn } from "@/features/access/signIn";

// A link that is pasted into a tab with the same address would load nothing.
addEventListener("hashchange", () => /^#(code|join)=/.test(location.hash) && location.reload());

/** Of an invitation. It stays in the address until it is used, so the page can be loaded again. */
export const joinSecret = new URLSearchParams(location.hash.slice(1)).get("join");

/** Trades the code of a link from `roost web` or `roost pair` for a token. Returns why it couldn't. */
export async function redeemLink(): Promise<unknown> {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return null;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    await signIn(code);
    return null;
  } catch (refusal) {
    return refusal;
  }
}
