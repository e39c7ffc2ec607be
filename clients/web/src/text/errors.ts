import { translated } from "./languages";

export default translated({
  en: {
    offline: "The server is not answering. Your games are safe; reconnecting…",
    "game.unavailable": "This game cannot be shown",
    "error.unreachable": "The server is not answering. Try again in a moment.",
    "offline.short": "Reconnecting…",
  },
  fr: {
    offline: "Le serveur ne répond pas. Vos parties sont à l'abri ; reconnexion…",
    "game.unavailable": "Impossible d'afficher cette partie",
    "error.unreachable": "Le serveur ne répond pas. Réessayez dans un instant.",
    "offline.short": "Reconnexion…",
  },
  "zh-Hant": {
    offline: "伺服器沒有回應。你的對局仍然安全，正在重新連線…",
    "game.unavailable": "無法顯示此對局",
    "error.unreachable": "伺服器沒有回應，請稍後再試。",
    "offline.short": "正在重新連線…",
  },
  "zh-Hans": {
    offline: "服务器没有响应。你的对局不会丢失，正在重新连接…",
    "game.unavailable": "无法显示该对局",
    "error.unreachable": "服务器没有响应，请稍后重试。",
    "offline.short": "正在重新连接…",
  },
});
