import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Card, Cards, keyed } from "../cards/Card";
import type { Offer } from "../gen/citadels/v1/board_pb";
import { t } from "../text";
import { Clock } from "./Clock";
import { useSecrets, useTable } from "./context";
import { OfferButtons, OfferedCard } from "./OfferButtons";
import { cardOf, naming, withVerb } from "./offers";
import { Purse } from "./SeatPanel";
import { Shield } from "./seats";

/** Where each offer is shown: under a card of the hand, under one to choose from, or as a button. */
function arrange(offers: Offer[], drawn: string[]) {
  const onHand = drawn.length ? [] : withVerb(offers, "build", "give");
  const rest = offers.filter((offer) => !onHand.includes(offer));
  const named = rest.map(({ move }) => cardOf(move));
  const spread = drawn.length
    ? drawn
    : named.every(Boolean) && !onHand.length
      ? [...new Set(named)]
      : [];
  return { onHand, spread, buttons: rest.filter(({ move }) => !spread.includes(cardOf(move))) };
}

/** The viewer's side of the table: the prompt, the offers and the hand. */
export function Dock({
  busy,
  timed = true,
  children,
}: {
  busy?: boolean;
  timed?: boolean;
  children?: ComponentChildren;
}) {
  const { view, seat, offers } = useTable();
  const { prompt, turn } = view;
  const secrets = useSecrets(seat);
  const { onHand, spread, buttons } = arrange(offers, secrets?.drawn ?? []);
  const forHand = [...onHand, ...withVerb(offers, "laboratory", "museum")];

  // The button that was pressed is gone by now, and the keyboard would start from the top.
  const question = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    if (offers.length && document.activeElement === document.body)
      question.current?.focus({ preventScroll: true });
  }, [offers]);

  return (
    <section
      class={offers.length ? "dock my-move" : "dock"}
      aria-label={t("dock")}
      aria-busy={busy}
      data-prompt={prompt?.kind}
      data-revision={prompt?.revision}
    >
      <div class="prompt">
        {prompt && <Shield seat={prompt.seat} />}
        <p ref={question} tabIndex={-1} aria-live="polite">
          {offers.length > 0 && <strong>{t("your_move")}</strong>}
          {prompt?.text}
        </p>
        {timed && prompt?.deadline && <Clock deadline={prompt.deadline} />}
        {offers.length > 0 && turn?.seat === seat && turn.gathered && (
          <small>{t("builds_left", { count: turn.buildsLeft })}</small>
        )}
        {secrets && <Purse seat={seat} />}
      </div>
      {(buttons.length > 0 || children) && (
        <div class="buttons">
          <OfferButtons offers={buttons} />
          {children}
        </div>
      )}
      <div class="tray">
        {prompt?.district && (
          <div class="pile spread">
            <h2>{t("at_stake")}</h2>
            <Cards label={t("at_stake")} ids={[prompt.district]} />
          </div>
        )}
        {spread.length > 0 && (
          <div class="pile spread">
            <h2>{t("choose_from")}</h2>
            <ul class="cards" aria-label={t("choose_from")}>
              {keyed(spread).map(([key, id]) => (
                <li key={key}>
                  <OfferedCard id={id} offers={naming(offers, id)} />
                </li>
              ))}
            </ul>
          </div>
        )}
        {secrets && (
          <div class="pile">
            <h2>{t("hand")}</h2>
            <ul class="cards" aria-label={t("hand")}>
              {keyed(secrets.hand).map(([key, id]) => (
                <li key={key}>
                  <OfferedCard id={id} offers={naming(forHand, id)} direct={naming(onHand, id)} />
                </li>
              ))}
              {!secrets.hand.length && (
                <li>
                  <span class="plot">{t("hand.empty")}</span>
                </li>
              )}
            </ul>
          </div>
        )}
        {!!secrets?.museum.length && (
          <div class="pile">
            <h2>{t("museum")}</h2>
            <Cards label={t("museum")} ids={secrets.museum} />
          </div>
        )}
        {!!secrets?.characters.length && (
          <div class="pile roles">
            <h2>{t("playing_as")}</h2>
            <ul class="cards" aria-label={t("playing_as")}>
              {secrets.characters.map((id) => (
                <li key={id}>
                  <Card id={id} />
                </li>
              ))}
            </ul>
          </div>
        )}
      </div>
    </section>
  );
}
