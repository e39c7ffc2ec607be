import { ChevronDown, ChevronUp } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { keyed, useCard } from "../cards/Card";
import type { Offer } from "../gen/citadels/v1/board_pb";
import type { Update } from "../gen/citadels/v1/table_pb";
import { HintButton } from "../review/Hint";
import { t } from "../text";
import { IconButton } from "../ui/controls";
import { offerFocus } from "../ui/focus";
import { Clock } from "./Clock";
import { useSecrets, useTable } from "./context";
import { told } from "./Log";
import { annotated } from "./markers";
import { OfferButtons, OfferedCard } from "./OfferButtons";
import { cardOf, naming, withVerb } from "./offers";
import { Purse } from "./SeatPanel";
import { Shield } from "./seats";
import { WhyNot } from "./WhyNot";

/** Where each offer is shown: under a card of the hand, under one to choose from, or as a button. */
function arrange(offers: Offer[], drawn: string[]) {
  const onHand = drawn.length ? [] : withVerb(offers, "build", "give");
  const rest = offers.filter((offer) => !onHand.includes(offer));
  const named = rest.map(({ move }) => cardOf(move));
  const onlyCards = named.every(Boolean) && !onHand.length;
  const spread = onlyCards && !drawn.length ? [...new Set(named)] : drawn;
  return { onHand, spread, buttons: rest.filter(({ move }) => !spread.includes(cardOf(move))) };
}

interface Props {
  update: Update;
  /** Whether the game is being played now, and not replayed. */
  live?: boolean;
  /** What stays in view when the dock is folded. */
  children?: ComponentChildren;
}

/** The move on its way, once that has taken long enough to be worth a word. */
function useSlowMove() {
  const { sending } = useTable();
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    setSlow(false);
    if (!sending) return;
    const timer = setTimeout(() => setSlow(true), 400);
    return () => clearTimeout(timer);
  }, [sending]);
  return slow && sending;
}

/** The viewer's side of the table: the prompt, the offers and the hand. */
export function Dock({ update, live, children }: Props) {
  const { view, seat, offers, sending } = useTable();
  const slowMove = useSlowMove();
  const { prompt, turn } = view;
  const secrets = useSecrets(seat);
  const { onHand, spread, buttons } = arrange(offers, secrets?.drawn ?? []);
  const mine = offers.length > 0;
  const myTurn = turn?.seat === seat ? turn : undefined;
  const [folded, setFolded] = useState(false);

  const question = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    if (!mine) return;
    setFolded(false);
    // The offers come after every card on the table, which is a long way by keyboard.
    offerFocus(question.current, { preventScroll: true });
  }, [mine, prompt?.revision]);

  // A card that can be played comes into view, wherever the hand was scrolled to.
  const tray = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const row = tray.current;
    if (!row || !mine) return;
    if (spread.length || prompt?.district) return void row.scrollTo(0, 0);
    const card = row.querySelector(".offer")?.getBoundingClientRect();
    const { left, right } = row.getBoundingClientRect();
    if (card && (card.left < left || card.right > right))
      row.scrollBy(card.left - left - card.width / 2, 0);
  }, [prompt?.revision, folded]);

  return (
    <section
      class={["dock", mine && "my-move", folded && "folded"].filter(Boolean).join(" ")}
      aria-label={t("dock")}
      aria-busy={!!sending}
      data-prompt={prompt?.kind}
      data-revision={prompt?.revision}
    >
      <div class="question">
        {!mine && (
          <p class="latest">
            {update.facts.findLast(told)?.text || update.action?.text || "\u00a0"}
          </p>
        )}
        <div class="prompt">
          {prompt && !mine && <Shield seat={prompt.seat} />}
          <p ref={question} tabIndex={-1} aria-live="polite">
            {mine && <strong>{t("your_move")}</strong>}{" "}
            {slowMove ? t("move.queued", { move: slowMove }) : prompt?.text}
          </p>
        </div>
        <div class="standing">
          {secrets && <Purse seat={seat} />}
          {live && !seat && <span class="tag">{t("spectating")}</span>}
          {prompt && view.seats.some((each) => each.complete) && (
            <span class="tag last-round">{t("last_round")}</span>
          )}
          {live && prompt?.deadline && <Clock deadline={prompt.deadline} warns={mine} />}
          {mine && prompt?.kind === "turn" && myTurn?.gathered && (
            <small>{t("builds_left", { count: myTurn.buildsLeft })}</small>
          )}
          <HintButton />
        </div>
        {buttons.length > 0 && (
          <div class="buttons">
            <OfferButtons offers={buttons} />
          </div>
        )}
        {children}
      </div>
      <div class="tray" ref={tray}>
        <Pile kind="spread" title={t("at_stake")} ids={prompt?.district ? [prompt.district] : []} />
        <Pile
          kind="spread"
          title={t("choose_from")}
          ids={spread}
          direct={offers}
          building={mine && prompt?.kind === "take"}
        />
        <Pile
          title={t("hand")}
          ids={secrets?.hand ?? []}
          empty={secrets && t("hand.empty")}
          direct={onHand}
          building={mine && prompt?.kind === "turn"}
          indirect={withVerb(offers, "laboratory", "museum")}
        />
        <Pile title={t("museum")} ids={secrets?.museum ?? []} />
        {myTurn && <Reminder id={myTurn.character} />}
        <Pile kind="roles" title={t("playing_as")} ids={secrets?.characters ?? []} />
      </div>
      <IconButton
        icon={folded ? ChevronUp : ChevronDown}
        label={folded ? t("hand.show") : t("hand.hide")}
        onClick={() => setFolded(!folded)}
      />
    </section>
  );
}

interface PileProps {
  title: string;
  ids: string[];
  kind?: "spread" | "roles";
  /** What to show in place of no cards. Without it an empty pile is left out. */
  empty?: string;
  /** The offers that get a button under their card, and those that show only with its rules. */
  direct?: Offer[];
  indirect?: Offer[];
  /** Whether the prompt is one at which these cards might be built. */
  building?: boolean;
}

function Pile({ title, ids, kind, empty, direct = [], indirect = [], building }: PileProps) {
  const table = useTable();
  if (!ids.length && !empty) return null;
  return (
    <div class={kind}>
      <h2>{title}</h2>
      <ul class="cards" aria-label={title}>
        {keyed(ids).map(([key, id]) => (
          <li key={key}>
            <OfferedCard
              {...annotated(table, id, kind !== "roles")}
              offers={naming([...direct, ...indirect], id)}
              direct={naming(direct, id)}
              whyNot={
                building &&
                !withVerb(naming(direct, id), "build").length && <WhyNot district={id} />
              }
            />
          </li>
        ))}
        {!ids.length && (
          <li>
            <span class="plot">{empty}</span>
          </li>
        )}
      </ul>
    </div>
  );
}

function Reminder({ id }: { id: string }) {
  const { name, text } = useCard({ id });
  return (
    <div class="reminder">
      <p>
        <b>{name}</b>
        <br />
        {text}
      </p>
    </div>
  );
}
