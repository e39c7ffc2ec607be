import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Offer, View } from "../gen/citadels/v1/board_pb";
import type { Game } from "../gen/citadels/v1/table_pb";

/** What every part of the board draws from. */
export interface Table {
  game: Game;
  view: View;
  /** The seat whose eyes these are, or 0. */
  seat: number;
  /** What the viewer may do now. */
  offers: Offer[];
  /** The label of the viewer's answer to these offers, while it is on its way to the server. */
  sending?: string;
  /** Makes the move if these offers leave no choice, or else asks which one is meant. */
  choose: (offers: Offer[]) => void;
}

export const TableContext = createContext<Table | undefined>(undefined);

export const useTable = () => useContext(TableContext) as Table;

export function useSecrets(seat: number) {
  return useTable().view.secrets.find((secrets) => secrets.seat === seat);
}
