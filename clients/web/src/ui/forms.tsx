import type { ComponentChildren } from "preact";
import { useAction } from "./notice";

/** Fields in one row with the button that sends them. */
export function InlineForm(props: {
  action: () => Promise<unknown>;
  submit: string;
  primary?: boolean;
  children: ComponentChildren;
}) {
  const act = useAction();
  return (
    <form class="inline" onSubmit={act(props.action)}>
      {props.children}
      <button type="submit" class={props.primary ? "button primary" : "button"}>
        {props.submit}
      </button>
    </form>
  );
}

/** The button at the foot of a form. */
export function Submit({ label }: { label: string }) {
  return (
    <div class="buttons">
      <button type="submit" class="button primary">
        {label}
      </button>
    </div>
  );
}
