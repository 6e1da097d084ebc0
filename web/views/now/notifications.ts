// Browser notifications of what waits for the person.

import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { recall, remember, storedSignal } from "../../data/stored.ts";
import { recordHref } from "../../shell/records.ts";
import { go, href } from "../../shell/router.ts";
import { Button } from "../../ui/buttons.ts";
import { htm, type View } from "../../ui/html.ts";
import { showToast } from "../../ui/toasts.ts";
import type { Overview } from "./waiting.ts";
import { notifyWords } from "./words.ts";

/** More things than this at once get one notification between them. */
const SEPARATE_MAX = 3;

interface Waiting {
  key: string;
  title: string;
  body: string;
  address: string;
}

const wanted = storedSignal("notify", false);
/** Only the tab that holds this lock shows notifications. When it closes, another tab gets the lock. */
const holdsLock = signal(false);
navigator.locks?.request("cockpit notifications", () => {
  holdsLock.value = true;
  // The lock is held until this promise settles, which it never does.
  return new Promise(() => {});
});
const shown = new Map<string, Notification>();

function isOn(): boolean {
  return wanted.value && globalThis.Notification?.permission === "granted";
}

function waitingIn({ decisions, my_turn }: Overview): Waiting[] {
  const questions = decisions.map(({ id, question, asker, cause }) => {
    const title = cause?.kind === "stage" ? notifyWords.stage : notifyWords.question(asker);
    return { key: id, title, body: question, address: recordHref("decision", id) };
  });
  // A turn with nothing unread is one that the person already knows of.
  const turns = my_turn.filter(({ unread }) => unread > 0).map(({ topic, last_entry }) => {
    const body = last_entry ? `${last_entry.agent}: ${last_entry.title}` : "";
    return { key: `turn ${topic}`, title: notifyWords.turn(topic), body, address: recordHref("thread", topic) };
  });
  return [...questions, ...turns];
}

/** Call it from something that every view shows. */
export function useNotifications(workspace: string, project: string, overview: Overview | undefined): void {
  const isNotifyingTab = holdsLock.value;
  const on = isOn();
  // A hidden tab draws no frames, which a plain effect would wait for.
  useLayoutEffect(() => {
    if (!isNotifyingTab || !overview) return;
    const waiting = waitingIn(overview);
    const keys = waiting.map(({ key }) => key);
    const known = recall<string[]>(`notified:${workspace}`) ?? [];
    // Also while notifications are off, so that switching them on does not announce what is already on the page.
    remember(`notified:${workspace}`, keys);
    withdrawAllBut(keys);
    if (on) announce(waiting.filter(({ key }) => !known.includes(key)), project);
  }, [isNotifyingTab, overview]);
}

function announce(news: Waiting[], project: string): void {
  const summary = { key: "several", title: notifyWords.several(news.length), body: "", address: href(["now"]) };
  for (const { key, title, body, address } of news.length > SEPARATE_MAX ? [summary] : news) {
    try {
      const notification = new Notification(`${title} · ${project}`, { body, icon: "/icon.svg" });
      notification.onclick = () => {
        focus();
        go(address);
        notification.close();
      };
      shown.set(key, notification);
    } catch {
      // Phones grant the permission, and then show notifications only from a service worker.
      wanted.value = false;
      return showToast({ text: notifyWords.unsupported, tone: "bad" });
    }
  }
}

function withdrawAllBut(keys: string[]): void {
  for (const [key, notification] of shown) {
    if (key === "several" ? keys.length > 0 : keys.includes(key)) continue;
    notification.close();
    shown.delete(key);
  }
}

async function switchOn(): Promise<void> {
  if (!globalThis.Notification || !navigator.locks) return showToast({ text: notifyWords.unsupported, tone: "bad" });
  wanted.value = false;
  wanted.value = await Notification.requestPermission() === "granted";
  if (wanted.value) showToast({ text: notifyWords.on, hint: notifyWords.onHint });
  else showToast({ text: notifyWords.denied, hint: notifyWords.deniedHint, tone: "bad" });
}

export function NotificationSwitch(): View {
  if (!isOn()) return htm`<${Button} label=${notifyWords.switchOn} onClick=${switchOn} />`;
  return htm`<${Button} icon="check" label=${notifyWords.switchOff} onClick=${() => wanted.value = false} />`;
}
