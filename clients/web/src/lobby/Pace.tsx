import { useId } from "preact/hooks";
import { t } from "../text";

export const DAY = 86400;

/** Whether a time for each move, in seconds, is for a game that its players come back to. */
export const isSlow = (seconds: number) => seconds >= 3600;

/** The two plain choices of a time limit. `live` is the one that a live game starts from. */
export function Pace(props: {
  seconds: number;
  live: number;
  onChange: (seconds: number) => void;
}) {
  const name = useId();
  return (
    <div class="pace" role="radiogroup" aria-label={t("pace")}>
      {(["live", "daily"] as const).map((pace) => (
        <label key={pace} class="check">
          <input
            type="radio"
            name={name}
            checked={isSlow(props.seconds) === (pace === "daily")}
            onChange={() => props.onChange(pace === "daily" ? DAY : props.live)}
          />
          <span>
            <b>{t(`pace.${pace}`)}</b>
            <small>{t(`pace.${pace}.text`)}</small>
          </span>
        </label>
      ))}
    </div>
  );
}
