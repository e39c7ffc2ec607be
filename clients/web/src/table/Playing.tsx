import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { inspected } from "../cards/Card";
import { CardSheet } from "../cards/CardSheet";
import { EditionContext } from "../catalog";
import type { Move, Offer, Prompt } from "../gen/citadels/v1/board_pb";
import { t } from "../text";
import { Dialog } from "../ui/Dialog";
import { Chooser } from "./Chooser";
import { type Table, TableContext } from "./context";
import { withVerb } from "./offers";

interface Props extends Pick<Table, "game" | "view" | "seat"> {
  /** The prompt that the viewer may answer, with the way to answer it. */
  prompt?: Prompt;
  send?: (move: Move) => void;
  children: ComponentChildren;
}

/** Gives the board its table, and leads from a click on an offer to a complete move. */
export function Playing({ prompt, send, children, ...table }: Props) {
  const [choice, setChoice] = useState<Offer[]>();
  const [ending, setEnding] = useState<Offer>();
  const offers = prompt?.offers ?? [];
  const income = withVerb(offers, "income");

  function close() {
    setChoice(undefined);
    setEnding(undefined);
    if (inspected.peek()?.moves) inspected.value = undefined;
  }
  function play(move: Move | undefined) {
    close();
    if (move) send?.(move);
  }
  function choose(chosen: Offer[]) {
    const [offer] = chosen;
    close();
    if (!offer || chosen.length > 1 || offer.blank) setChoice(chosen);
    else if (offer.endsTurn && income.length) setEnding(offer);
    else play(offer.move);
  }
  // The clock or another tab may answer the prompt while a dialog is open.
  useLayoutEffect(close, [prompt?.revision]);

  return (
    <EditionContext value={table.view.edition}>
      <TableContext value={{ ...table, offers, choose }}>
        {children}
        {choice && (
          <Chooser
            key={choice.map((offer) => offer.notation).join()}
            offers={choice}
            play={play}
            onClose={close}
          />
        )}
        {ending && (
          <Dialog title={t("income.title")} onClose={close}>
            <p>{t("income.warning")}</p>
            <div class="buttons">
              <button type="button" class="button primary" onClick={() => choose(income)}>
                {t("verb.income")}
              </button>
              <button type="button" class="button" onClick={() => play(ending.move)}>
                {t("income.skip")}
              </button>
            </div>
          </Dialog>
        )}
        <CardSheet />
      </TableContext>
    </EditionContext>
  );
}
