interface Props {
  label: string;
  /** Tells a password manager what to fill in or to offer. */
  kind: "username" | "current-password" | "new-password";
  value: string;
  onChange: (value: string) => void;
  /** Shows a password as it is typed. */
  shown?: boolean;
}

export function Credential({ label, kind, value, onChange, shown }: Props) {
  const field = {
    required: true,
    name: kind,
    autocomplete: kind,
    autocapitalize: "none" as const,
    spellcheck: false,
    value,
    onInput: (event: Event) => onChange((event.currentTarget as HTMLInputElement).value),
  };
  return (
    <label class="field">
      {label}
      {kind === "username" || shown ? (
        <input type="text" {...field} />
      ) : (
        <input type="password" {...field} />
      )}
    </label>
  );
}
