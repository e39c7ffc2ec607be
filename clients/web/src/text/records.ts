import { translated } from "./languages";

export default translated({
  en: {
    "records.open": "Open a record",
    "records.text":
      "A record is a whole game in one file, downloaded from its replay on any Citadels server. Only you, and those who get its link from you, will see it.",
    "records.file": "Record file",
    "records.submit": "Open",
    "records.mine": "Records that I have opened",
    "records.too_large":
      "This file is too large ({size}). A Citadels record has at most {limit} here.",
  },
  fr: {
    "records.open": "Ouvrir une partie enregistrée",
    "records.text":
      "Un enregistrement est une partie entière dans un fichier, téléchargé depuis son replay sur n'importe quel serveur Citadels. Vous seul le verrez, avec ceux à qui vous donnerez son lien.",
    "records.file": "Fichier de la partie",
    "records.submit": "Ouvrir",
    "records.mine": "Mes parties ouvertes depuis un fichier",
    "records.too_large":
      "Ce fichier est trop gros ({size}). Ici, une partie enregistrée fait au plus {limit}.",
  },
  "zh-Hant": {
    "records.open": "開啟對局紀錄",
    "records.text":
      "對局紀錄是存有整場對局的檔案，可從任何 Citadels 伺服器的重播頁下載。只有你和拿到連結的人看得到。",
    "records.file": "紀錄檔",
    "records.submit": "開啟",
    "records.mine": "我開啟過的紀錄",
    "records.too_large": "檔案太大（{size}）。這裡的對局紀錄最大為 {limit}。",
  },
  "zh-Hans": {
    "records.open": "打开对局记录",
    "records.text":
      "对局记录是保存了整场对局的文件，可从任意 Citadels 服务器的回放页下载。只有你和拿到链接的人能看到。",
    "records.file": "记录文件",
    "records.submit": "打开",
    "records.mine": "我打开过的记录",
    "records.too_large": "文件太大（{size}）。这里的对局记录最大为 {limit}。",
  },
});
