import { translated } from "./languages";

export default translated({
  en: {
    "end.won": "Victory for {names}",
    "end.abandoned": "The game was abandoned",
    "end.cancelled": "The game was cancelled",
    "end.aborted": "The game was stopped",
    rematch: "Rematch",
    "rematch.join": "Join the rematch",
    "rematch.watch": "Watch the rematch",
  },
  fr: {
    "end.won": "Victoire pour {names}",
    "end.abandoned": "La partie a été abandonnée",
    "end.cancelled": "La partie a été annulée",
    "end.aborted": "La partie a été arrêtée",
    rematch: "Revanche",
    "rematch.join": "Rejoindre la revanche",
    "rematch.watch": "Regarder la revanche",
  },
  "zh-Hant": {
    "end.won": "{names} 獲勝",
    "end.abandoned": "對局因閒置而結束",
    "end.cancelled": "對局已取消",
    "end.aborted": "對局已中止",
    rematch: "再來一局",
    "rematch.join": "加入下一局",
    "rematch.watch": "觀看下一局",
  },
  "zh-Hans": {
    "end.won": "{names} 获胜",
    "end.abandoned": "对局因无人操作而结束",
    "end.cancelled": "对局已取消",
    "end.aborted": "对局已中止",
    rematch: "再来一局",
    "rematch.join": "加入下一局",
    "rematch.watch": "观看下一局",
  },
});
