import { translated } from "./languages";

export default translated({
  en: {
    "embed.open": "Open the table",
    "embed.not_started": "This game has not started.",
  },
  fr: {
    "embed.open": "Ouvrir la table",
    "embed.not_started": "Cette partie n’a pas commencé.",
  },
  "zh-Hant": {
    "embed.open": "開啟牌桌",
    "embed.not_started": "這局遊戲尚未開始。",
  },
  "zh-Hans": {
    "embed.open": "打开牌桌",
    "embed.not_started": "这局游戏尚未开始。",
  },
});
