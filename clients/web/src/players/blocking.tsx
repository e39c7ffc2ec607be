/** Blocking a player, and the list of those who are blocked. */
import { signal } from "@preact/signals";
import { accountService } from "../api";
import { player } from "../player";
import { t } from "../text";
import { Confirm } from "../ui/Confirm";
import { Section } from "../ui/controls";
import { useAction } from "../ui/notice";
import { usePolled } from "../ui/polled";

const changes = signal(0);

const useBlocked = () =>
  usePolled((signal) => accountService.listBlocked({}, { signal }), undefined, [changes.value])
    .value?.players;

async function block(playerId: string, unblock: boolean) {
  await accountService.blockPlayer({ playerId, unblock });
  changes.value++;
}

interface Props {
  playerId: string;
  name: string;
  onBlocked?: () => void;
}

/** Nothing for oneself, or for a visitor who has no player. */
export const BlockButton = (props: Props) =>
  player.value && player.value.id !== props.playerId ? <Toggle {...props} /> : null;

function Toggle({ playerId, name, onBlocked }: Props) {
  if (useBlocked()?.some(({ id }) => id === playerId))
    return <Unblock playerId={playerId} name={name} />;
  return (
    <Confirm
      label={t("block")}
      warning={t("block.warning", { name })}
      action={() => block(playerId, false).then(onBlocked)}
    />
  );
}

function Unblock({ playerId, name }: Props) {
  const act = useAction();
  return (
    <button type="button" class="button" onClick={act(() => block(playerId, true))}>
      {t("block.undo", { name })}
    </button>
  );
}

export function BlockedPlayers() {
  const blocked = useBlocked();
  if (!blocked?.length) return null;
  return (
    <Section title={t("block.list")}>
      <div class="buttons">
        {blocked.map(({ id, name }) => (
          <Unblock key={id} playerId={id} name={name} />
        ))}
      </div>
    </Section>
  );
}
