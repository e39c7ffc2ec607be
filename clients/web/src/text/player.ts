import { translated } from "./languages";

export default translated({
  en: {
    your_name: "Your name",
    player: "Player",
    "player.rename": "Rename",
    "player.carry": "Play on another device",
    "player.carry.text":
      "Open your secret link there. Whoever has it can play as you, so keep it to yourself.",
    "player.show": "Show my secret link",
    "player.link": "Secret link",
    "player.replace": "Replace my link",
    "player.replace.warning": "The old link stops working, and your other devices are signed out.",
    "player.erase": "Erase my player",
    "player.erase.warning":
      "Your name is erased from every game, and you leave those that have not ended. This cannot be undone.",
    "player.arrive": "Bring a player from another device",
    "player.arrive.warning":
      "This device then stops playing as {name}. Keep that player's secret link if you want it back.",
    "player.key": "Your secret link",
    "player.continue": "Continue",
    "player.signed_out":
      "This device was signed out: its password or secret link has changed, or its player was erased. Sign in, open the new link, or give a name to start afresh.",
    "player.other": "Sign in as another player",
  },
  fr: {
    your_name: "Votre nom",
    player: "Joueur",
    "player.rename": "Renommer",
    "player.carry": "Jouer sur un autre appareil",
    "player.carry.text":
      "Ouvrez-y votre lien secret. Qui le possède peut jouer à votre place : gardez-le pour vous.",
    "player.show": "Afficher mon lien secret",
    "player.link": "Lien secret",
    "player.replace": "Remplacer mon lien",
    "player.replace.warning":
      "L'ancien lien cesse de fonctionner et vos autres appareils sont déconnectés.",
    "player.erase": "Effacer mon joueur",
    "player.erase.warning":
      "Votre nom est effacé de toutes les parties et vous quittez celles en cours. C'est irréversible.",
    "player.arrive": "Reprendre un joueur d'un autre appareil",
    "player.arrive.warning":
      "Cet appareil ne jouera plus en tant que {name}. Gardez son lien secret pour le retrouver.",
    "player.key": "Votre lien secret",
    "player.continue": "Continuer",
    "player.signed_out":
      "Cet appareil a été déconnecté : son mot de passe ou son lien secret a changé, ou son joueur a été effacé. Connectez-vous, ouvrez le nouveau lien, ou donnez un nom pour recommencer.",
    "player.other": "Se connecter avec un autre joueur",
  },
  "zh-Hant": {
    your_name: "你的名字",
    player: "玩家",
    "player.rename": "改名",
    "player.carry": "在其他裝置上遊玩",
    "player.carry.text": "在該裝置開啟你的祕密連結。持有連結的人都能以你的身分遊玩，請勿外流。",
    "player.show": "顯示我的祕密連結",
    "player.link": "祕密連結",
    "player.replace": "更換連結",
    "player.replace.warning": "舊連結將失效，其他裝置也會被登出。",
    "player.erase": "刪除我的玩家",
    "player.erase.warning": "你的名字會從所有對局中刪除，並離開尚未結束的對局。此操作無法復原。",
    "player.arrive": "從其他裝置帶入玩家",
    "player.arrive.warning":
      "此裝置將不再以 {name} 的身分遊玩。若想換回，請先保存該玩家的祕密連結。",
    "player.key": "你的祕密連結",
    "player.continue": "繼續",
    "player.signed_out":
      "此裝置已登出：密碼或祕密連結已更換，或玩家已被刪除。請登入、開啟新的連結，或輸入名字重新開始。",
    "player.other": "以其他玩家登入",
  },
  "zh-Hans": {
    your_name: "你的昵称",
    player: "玩家",
    "player.rename": "修改昵称",
    "player.carry": "在其他设备上玩",
    "player.carry.text": "在那台设备上打开你的私密链接。拿到链接的人都能以你的身份游戏，请勿泄露。",
    "player.show": "显示我的私密链接",
    "player.link": "私密链接",
    "player.replace": "更换链接",
    "player.replace.warning": "旧链接将失效，其他设备也会退出登录。",
    "player.erase": "删除我的玩家",
    "player.erase.warning":
      "你的昵称会从所有对局中删除，你也会退出尚未结束的对局。此操作无法撤销。",
    "player.arrive": "从其他设备导入玩家",
    "player.arrive.warning":
      "此设备将不再使用 {name} 的身份。如果还想换回来，请先保存该玩家的私密链接。",
    "player.key": "你的秘密链接",
    "player.continue": "继续",
    "player.signed_out":
      "此设备已退出登录：密码或私密链接已更换，或玩家已被删除。请登录、打开新链接，或输入昵称重新开始。",
    "player.other": "以其他玩家登录",
  },
});
