/** What the parts of the moderators' page share. */
import { link } from "../route";
import { t } from "../text";

export interface Acting {
  /** The reason that is typed for the next act. */
  reason: string;
  /** Says that an act is done. `acts` counts them, so that lists are read again. */
  done: () => void;
  acts: number;
}

export const PlayerLink = ({ id, name }: { id: string; name: string }) =>
  id ? (
    <a href={link(`admin/${id}`)}>{name || t("tournament.erased")}</a>
  ) : (
    <span>{t("tournament.erased")}</span>
  );
