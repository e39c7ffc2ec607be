import { translated } from "./languages";

export default translated({
  en: {
    how_to_play: "How to play",
    "primer.draft": "Pick a character",
    "primer.draft.text":
      "Each round, the cast goes round the table and everyone secretly takes a character.",
    "primer.turn": "Gather and build",
    "primer.turn.text":
      "Characters are called by rank. On your turn, take gold or cards, use your ability and build.",
    "primer.score": "Complete your city",
    "primer.score.text":
      "The round in which a city is completed is the last. Districts score their cost, and the most points win.",
  },
  fr: {
    how_to_play: "Comment jouer",
    "primer.draft": "Choisissez un personnage",
    "primer.draft.text":
      "À chaque manche, les personnages font le tour de la table et chacun en prend un en secret.",
    "primer.turn": "Récoltez et bâtissez",
    "primer.turn.text":
      "Les personnages sont appelés par rang. À votre tour, prenez de l'or ou des cartes, usez de votre pouvoir et bâtissez.",
    "primer.score": "Achevez votre cité",
    "primer.score.text":
      "La manche où une cité est achevée est la dernière. Chaque quartier rapporte son coût, et le meilleur total l'emporte.",
  },
  "zh-Hant": {
    how_to_play: "遊戲玩法",
    "primer.draft": "挑選角色",
    "primer.draft.text": "每一輪，角色牌依序傳遞，每個人祕密挑選角色。",
    "primer.turn": "收集與建造",
    "primer.turn.text": "角色依順位輪流行動。輪到你時，拿金幣或抽牌、使用能力並建造。",
    "primer.score": "完成你的城市",
    "primer.score.text": "有城市完成的那一輪就是最後一輪。建築的造價即為分數，總分最高者獲勝。",
  },
  "zh-Hans": {
    how_to_play: "玩法介绍",
    "primer.draft": "挑选角色",
    "primer.draft.text": "每一轮，角色牌依次传递，每个人秘密挑选角色。",
    "primer.turn": "获取资源并建造",
    "primer.turn.text": "角色按顺位依次行动。轮到你时，拿金币或抽牌、使用技能并建造。",
    "primer.score": "建成你的城市",
    "primer.score.text": "有城市建成的那一轮就是最后一轮。建筑的造价就是分数，总分最高者获胜。",
  },
});
