import { useSignal } from "@preact/signals";
import { Copy, type LucideIcon, Check as Tick } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";
import { duration, t } from "../text";

export function IconButton(props: {
  icon: LucideIcon;
  label: string;
  onClick: (event: Event) => void;
}) {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={props.label}
      title={props.label}
      onClick={props.onClick}
    >
      <props.icon />
    </button>
  );
}

interface Field<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

export function Select<T extends string | number>(
  props: Field<T> & { options: (readonly [T, string])[] },
) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      <select
        id={id}
        value={props.value}
        onChange={(event) =>
          props.onChange(props.options[event.currentTarget.selectedIndex]?.[0] ?? props.value)
        }
      >
        {props.options.map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}

/** `credential` tells a password manager what to fill in or to offer. */
export function Input(
  props: Field<string> & {
    type?: "datetime-local" | "password" | "search";
    credential?: "username" | "email" | "current-password" | "new-password";
    optional?: boolean;
  },
) {
  return (
    <label class="field">
      {props.label}
      <input
        // Preact's types take one kind of input at a time.
        type={props.type as "text"}
        required={!props.optional}
        name={props.credential}
        autocomplete={props.credential ?? "off"}
        autocapitalize={props.credential && "none"}
        inputMode={props.credential === "email" ? "email" : undefined}
        spellcheck={false}
        value={props.value}
        onInput={(event) => props.onChange(event.currentTarget.value)}
      />
    </label>
  );
}

export function Check(props: Field<boolean>) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.value}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

export function CopyField({ label, value }: { label: string; value: string }) {
  const input = useRef<HTMLInputElement>(null);
  const copied = useSignal("");
  async function copy() {
    input.current?.select();
    // A page on a plain-HTTP address has no clipboard API.
    if (navigator.clipboard) await navigator.clipboard.writeText(value);
    else document.execCommand("copy");
    copied.value = value;
  }
  return (
    <div class="inline">
      <label class="field">
        {label}
        <input
          ref={input}
          readOnly
          value={value}
          onFocus={(event) => event.currentTarget.select()}
        />
      </label>
      <button type="button" class="button" onClick={copy}>
        {copied.value === value ? (
          <>
            <Tick />
            {t("copied")}
          </>
        ) : (
          <>
            <Copy />
            {t("copy")}
          </>
        )}
      </button>
    </div>
  );
}

export const numbers = (from: number, to: number) =>
  Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index);

/** A `Select`'s options: these numbers, or these times in seconds. */
export const counts = (from: number, to: number) =>
  numbers(from, to).map((count) => [count, `${count}`] as const);
export const times = (all: number[]) => all.map((seconds) => [seconds, duration(seconds)] as const);
export const named = (all: { id: string; name: string }[]) =>
  all.map(({ id, name }) => [id, name] as const);

export function Tags({ of }: { of: string[] }) {
  if (!of.length) return null;
  return (
    <ul class="tags">
      {of.map((tag) => (
        <li key={tag}>{tag}</li>
      ))}
    </ul>
  );
}

/** A part of a page, under its heading. */
export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="panel stack" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}
