import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { inspected } from "../cards/Card";
import { CardSheet } from "../cards/CardSheet";
import { EditionContext } from "../catalog";
import type { Move, Offer, Prompt } from "../gen/citadels/v1/board_pb";
import { t } from "../text";
import { Dialog, DialogAside } from "../ui/Dialog";
import { Chooser } from "./Chooser";
import { Clock } from "./Clock";
import { type Table, TableContext } from "./context";
import { withVerb } from "./offers";
import { Terms } from "./Terms";

interface Props extends Pick<Table, "game" | "view" | "seat" | "sending"> {
  /** The prompt that the viewer may answer, with the way to answer it. */
  prompt?: Prompt;
  send?: (move: Move, label: string) => void;
  children: ComponentChildren;
}

/** What the player is asked before a move is sent. */
type Question =
  | { kind: "which"; offers: Offer[] }
  | { kind: "sure"; offer: Offer }
  | { kind: "income"; offer: Offer };

/** Gives the board its table, and leads from a click on an offer to a complete move. */
export function Playing({ prompt, send, children, ...table }: Props) {
  const [question, setQuestion] = useState<Question>();
  /** The notation of a move that was put off to take income first. */
  const putOff = useRef("");
  const offers = prompt?.offers ?? [];
  const income = withVerb(offers, "income");

  function ask(next?: Question) {
    setQuestion(next);
    if (inspected.peek()?.moves || inspected.peek()?.whyNot) inspected.value = undefined;
  }
  function close() {
    putOff.current = "";
    ask();
  }
  function play({ move, label }: Offer, items = move?.items ?? []) {
    ask();
    if (move) send?.({ ...move, items }, label);
  }
  function agree(offer: Offer) {
    if (offer.endsTurn && income.length) ask({ kind: "income", offer });
    else play(offer);
  }
  function choose(chosen: Offer[]) {
    const [offer] = chosen;
    if (!offer || chosen.length > 1 || offer.blank) ask({ kind: "which", offers: chosen });
    else if (offer.terms?.lostTo) ask({ kind: "sure", offer });
    else agree(offer);
  }
  function takeIncomeBefore({ notation, move }: Offer) {
    if (move?.verb !== "end") putOff.current = notation;
    choose(income);
  }
  // The clock or another tab may answer the prompt while a dialog is open.
  useLayoutEffect(() => {
    const offer = offers.find(({ notation }) => notation === putOff.current);
    close();
    if (offer) ask({ kind: "sure", offer });
  }, [prompt?.revision]);

  return (
    <EditionContext value={table.view.edition}>
      <TableContext value={{ ...table, offers, choose }}>
        <DialogAside value={prompt?.deadline && <Clock deadline={prompt.deadline} />}>
          {children}
          {question?.kind === "which" && (
            <Chooser
              key={question.offers.map((offer) => offer.notation).join()}
              offers={question.offers}
              play={play}
              onClose={close}
            />
          )}
          {question?.kind === "sure" && (
            <Dialog title={question.offer.label} onClose={close}>
              <Terms offer={question.offer} items={question.offer.move?.items.length} />
              <div class="buttons">
                <button type="button" class="button" onClick={close}>
                  {t("back")}
                </button>
                <button type="button" class="button primary" onClick={() => agree(question.offer)}>
                  {t("confirm")}
                </button>
              </div>
            </Dialog>
          )}
          {question?.kind === "income" && (
            <Dialog title={t("income.title")} onClose={close}>
              <p>{t("income.warning")}</p>
              <div class="buttons">
                <button
                  type="button"
                  class="button primary"
                  onClick={() => takeIncomeBefore(question.offer)}
                >
                  {(income.length === 1 && income[0]?.label) || t("verb.income")}
                </button>
                <button type="button" class="button" onClick={() => play(question.offer)}>
                  {t("income.skip")}
                </button>
              </div>
            </Dialog>
          )}
          <CardSheet />
        </DialogAside>
      </TableContext>
    </EditionContext>
  );
}
