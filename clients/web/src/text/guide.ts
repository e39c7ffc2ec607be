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
    guide: "Guide",
    "guide.start": "Play a guided game",
    "guide.got_it": "Got it",
    "guide.skip": "Skip the guide",
    "how.goal":
      "Build the city that is worth the most points. You start with 2 gold and 4 district cards. The table offers only legal moves, so you can learn as you play.",
    "how.draft":
      "Each round, a few characters are set aside. Then, starting with whoever has the crown, each player secretly picks one of the rest. It gives an ability for this round, and its number says when you play. Press a card to read it.",
    "how.bluff":
      "The Assassin and the Thief name a character, not a player. So guess what the others picked, and do not always take the obvious one.",
    "how.turn":
      "The characters are called from 1 upwards. When yours is called, you show it and take your turn:",
    "how.gather": "Gather: take 2 gold, or draw 2 cards and keep one.",
    "how.build":
      "Then you may build one district from your hand, by paying its cost. A city takes each name once.",
    "how.ability": "At any point, you may use your character's ability once.",
    "how.income":
      "A character with a coloured sign may also take income, once, for each of your districts of that type.",
    "how.districts":
      "The coin on a district is its cost. There are five types: noble, religious, trade, military and unique. Each unique district has a rule of its own.",
    "how.end":
      "Once a city has 7 districts, the round is played out and the game ends. The most points win:",
    "how.score.cost": "Each district scores its cost.",
    "how.score.types": "A city with all five types scores 3 more.",
    "how.score.complete": "The first complete city scores 4 more, and any other 2.",
    "how.score.uniques": "Some unique districts add points of their own.",
    "how.variants":
      "With 2 or 3 players, each takes two characters a round, and a city needs 8 districts. At any table, Rules shows its cards and its city's size.",
    "how.all_cards": "See every card",
    "tip.pick":
      "Your goal is the finest city: the game ends when one has {size} districts. Each round starts with a secret character. Low numbers play first. Press a card to read its ability, then pick one.",
    "tip.set_aside":
      "With two players, you also take a character out of this round. Choose one that your rival would like to have.",
    "tip.turn":
      "Your character has been called. Take gold to pay for the districts in your hand, or draw if you have none worth building. You may use your ability before or after.",
    "tip.build":
      "Now you may build: a card that you can afford has a button under it. A district scores what it costs. Use your ability and take any income, then end your turn.",
    "tip.keep":
      "What you keep goes to your hand, and the rest back to the deck. The coin is a district's cost and its points. All five colours in one city score 3 more.",
    "tip.gather":
      "Here you must gather before anything else. Gold pays for districts, and cards give you more to build.",
    "tip.bewitch":
      "The Witch borrows another character's turn, with its ability. Name one that somebody probably picked: if nobody did, you build nothing this round.",
    "tip.warrant":
      "A character under one of your warrants is building. If that warrant is the signed one, you may take the district for free, and the builder gets the gold back.",
    "tip.threat":
      "The Blackmailer made two threats, and only one is real. Paying is safe. Refusing costs nothing if yours is the bluff, and may cost all your gold if it is not.",
    "tip.reveal":
      "Revealing your real threat takes all of this player's gold. Revealing the decoy gains nothing, and tells everyone where the real one is.",
    "tip.take":
      "These are your rival's cards. Take one into your hand, or pay to build it at once, which does not use up your build.",
    "tip.give":
      "Each player that you took a card from gets one back, in turn. Any card of your hand will do, so keep the best.",
    "tip.crown":
      "Even a killed Emperor hands on the crown. Its holder picks first and the choice passes clockwise, so the seat just before yours suits you best.",
    "tip.theater":
      "Your Theater can swap your character for a rival's, unseen. It spoils their plan, but you do not know what you will get.",
    "tip.graveyard":
      "The Warlord has destroyed a district. For 1 gold your Graveyard puts it in your hand, and you can build it later at its full cost.",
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
    guide: "Guide",
    "guide.start": "Jouer une partie guidée",
    "guide.got_it": "Compris",
    "guide.skip": "Passer le guide",
    "how.goal":
      "Bâtissez la cité qui vaut le plus de points. Vous commencez avec 2 pièces d'or et 4 cartes de quartier. La table ne propose que des coups permis : vous pouvez apprendre en jouant.",
    "how.draft":
      "À chaque manche, quelques personnages sont écartés. Puis, en partant de la couronne, chacun choisit en secret l'un des autres. Il donne un pouvoir pour cette manche, et son numéro dit quand vous jouez. Touchez une carte pour la lire.",
    "how.bluff":
      "L'Assassin et le Voleur désignent un personnage, pas un joueur. Devinez donc le choix des autres, et ne prenez pas toujours le plus évident.",
    "how.turn":
      "Les personnages sont appelés à partir du 1. À l'appel du vôtre, vous le révélez et jouez votre tour :",
    "how.gather": "Récoltez : prenez 2 pièces d'or, ou piochez 2 cartes et gardez-en une.",
    "how.build":
      "Vous pouvez ensuite bâtir un quartier de votre main en payant son coût. Une cité n'a jamais deux fois le même.",
    "how.ability": "À tout moment, vous pouvez user une fois du pouvoir de votre personnage.",
    "how.income":
      "Un personnage marqué d'un signe de couleur peut aussi toucher, une fois, un revenu pour chacun de vos quartiers de ce type.",
    "how.districts":
      "La pièce d'un quartier indique son coût. Il y a cinq types : noble, religieux, marchand, militaire et merveille. Chaque merveille a sa propre règle.",
    "how.end":
      "Dès qu'une cité compte 7 quartiers, on finit la manche et la partie s'arrête. Le meilleur total l'emporte :",
    "how.score.cost": "Chaque quartier rapporte son coût.",
    "how.score.types": "Une cité qui a les cinq types gagne 3 points de plus.",
    "how.score.complete": "La première cité achevée gagne 4 points de plus, et les suivantes 2.",
    "how.score.uniques": "Certaines merveilles ajoutent leurs propres points.",
    "how.variants":
      "À 2 ou 3, chacun prend deux personnages par manche, et il faut 8 quartiers. À chaque table, « Règles » montre ses cartes et la taille de la cité.",
    "how.all_cards": "Voir toutes les cartes",
    "tip.pick":
      "Le but est d'avoir la plus belle cité : la partie finit quand l'une a {size} quartiers. Chaque manche commence par un personnage secret. Les petits numéros jouent d'abord. Touchez une carte pour lire son pouvoir, puis choisissez.",
    "tip.set_aside":
      "À deux, vous retirez aussi un personnage de cette manche. Choisissez-en un que votre adversaire aimerait avoir.",
    "tip.turn":
      "Votre personnage est appelé. Prenez de l'or pour payer les quartiers de votre main, ou piochez si aucun ne vous tente. Votre pouvoir peut servir avant ou après.",
    "tip.build":
      "Vous pouvez maintenant bâtir : une carte à votre portée a un bouton dessous. Un quartier rapporte ce qu'il coûte. Usez de votre pouvoir, touchez votre revenu, puis terminez le tour.",
    "tip.keep":
      "La carte gardée va dans votre main, le reste retourne à la pioche. La pièce indique le coût et les points. Les cinq couleurs dans une cité valent 3 points de plus.",
    "tip.gather":
      "Ici, il faut récolter avant toute chose. L'or paie les quartiers, et les cartes en offrent d'autres à bâtir.",
    "tip.bewitch":
      "La Sorcière emprunte le tour et le pouvoir d'un autre personnage. Nommez-en un qui a sans doute été choisi : sinon, vous ne bâtirez rien cette manche.",
    "tip.warrant":
      "Un personnage sous l'un de vos mandats bâtit. Si c'est le mandat signé, vous pouvez prendre le quartier gratuitement, et son bâtisseur récupère son or.",
    "tip.threat":
      "La Maître-chanteuse a lancé deux menaces, dont une seule est vraie. Payer est sans risque. Refuser ne coûte rien si c'est le leurre, et peut coûter tout votre or sinon.",
    "tip.reveal":
      "Dévoiler votre vraie menace prend tout l'or de ce joueur. Dévoiler le leurre ne rapporte rien, et montre à tous où est la vraie.",
    "tip.take":
      "Voici les cartes de votre adversaire. Prenez-en une en main, ou payez pour la bâtir aussitôt, sans que cela compte comme votre construction.",
    "tip.give":
      "Chaque joueur à qui vous avez pris une carte en reçoit une, à tour de rôle. N'importe laquelle convient : gardez les meilleures.",
    "tip.crown":
      "Même assassiné, l'Empereur remet la couronne. Qui la porte choisit en premier, puis on suit l'ordre des places : celle juste avant la vôtre vous arrange le mieux.",
    "tip.theater":
      "Votre Théâtre peut échanger votre personnage contre celui d'un adversaire, à l'aveugle. Cela gâche son plan, mais vous ignorez ce que vous aurez.",
    "tip.graveyard":
      "Le Condottiere a détruit un quartier. Pour 1 pièce d'or, votre Cimetière le met dans votre main ; vous pourrez le bâtir plus tard à plein tarif.",
  },
  "zh-Hant": {
    how_to_play: "遊戲玩法",
    "primer.draft": "挑選角色",
    "primer.draft.text": "每一輪，角色牌依序傳遞，每個人祕密挑選角色。",
    "primer.turn": "收集與建造",
    "primer.turn.text": "角色依順位輪流行動。輪到你時，拿金幣或抽牌、使用能力並建造。",
    "primer.score": "完成你的城市",
    "primer.score.text": "有城市完成的那一輪就是最後一輪。建築的造價即為分數，總分最高者獲勝。",
    guide: "新手指引",
    "guide.start": "開始教學對局",
    "guide.got_it": "知道了",
    "guide.skip": "略過指引",
    "how.goal":
      "目標是建造分數最高的城市。開局時你有 2 枚金幣和 4 張建築牌。牌桌只會提供合乎規則的行動，所以你可以邊玩邊學。",
    "how.draft":
      "每一輪先移除幾個角色，再從持有皇冠的人開始，每人祕密挑選一個。角色給你本輪的能力，它的數字決定你何時行動。點一下卡牌即可閱讀說明。",
    "how.bluff":
      "刺客和盜賊指定的是角色，而不是玩家。所以要猜別人選了什麼，也別總是選最明顯的那一個。",
    "how.turn": "角色從 1 號開始依序被叫到。叫到你的角色時，亮出它並進行回合：",
    "how.gather": "收集：拿 2 枚金幣，或抽 2 張牌並留下 1 張。",
    "how.build": "接著可以支付造價，建造手中的一棟建築。城市裡不能有同名建築。",
    "how.ability": "回合中隨時可以使用一次角色能力。",
    "how.income": "帶有彩色標誌的角色還可以領取一次收入：你每有一棟該類型的建築就有一份。",
    "how.districts":
      "建築牌上的金幣數字是造價。建築分為五類：貴族、宗教、商業、軍事和獨特。每棟獨特建築都有自己的效果。",
    "how.end": "一旦有城市達到 7 棟建築，打完該輪後遊戲結束，總分最高者獲勝：",
    "how.score.cost": "每棟建築的得分等於它的造價。",
    "how.score.types": "集齊五種類型，加 3 分。",
    "how.score.complete": "最先完成的城市加 4 分，其他完成的城市加 2 分。",
    "how.score.uniques": "部分獨特建築另有加分。",
    "how.variants":
      "2 或 3 人遊戲時，每人每輪選兩個角色，城市需要 8 棟建築。在任何牌桌按「規則」，都能看到該局的卡牌和城市規模。",
    "how.all_cards": "查看所有卡牌",
    "tip.pick":
      "目標是建造最出色的城市：有城市達到 {size} 棟建築時遊戲結束。每輪先祕密選一個角色，數字小的先行動。點卡牌閱讀能力，然後選一個。",
    "tip.set_aside": "兩人遊戲時，你還要移除本輪的一個角色。選一個對手想要的吧。",
    "tip.turn":
      "叫到你的角色了。拿金幣來支付手中的建築；若沒有想蓋的，就抽牌。能力在這之前或之後都能用。",
    "tip.build":
      "現在可以建造：付得起的牌下方會有按鈕，造價就是它的分數。使用能力、領取收入後，再結束回合。",
    "tip.keep":
      "留下的牌加入手牌，其餘放回牌庫。金幣數字是造價，也是分數。城市集齊五種顏色可加 3 分。",
    "tip.gather": "這時你必須先收集。金幣用來支付建築，抽牌則讓你有更多建築可蓋。",
    "tip.bewitch":
      "女巫會借用另一個角色的回合與能力。請指定很可能有人選的角色；若沒人選，你本輪就無法建造。",
    "tip.warrant":
      "被你放了令狀的角色正在建造。若那是簽名的令狀，你可以免費取得該建築，對方則拿回金幣。",
    "tip.threat":
      "勒索者發出兩個威脅，只有一個是真的。付錢最保險；拒絕的話，若是幌子就毫無損失，否則可能失去全部金幣。",
    "tip.reveal":
      "揭開真威脅，可以拿走對方全部金幣；揭開幌子則一無所獲，還會讓大家知道真威脅在哪裡。",
    "tip.take": "這些是對手的手牌。拿一張加入手牌，或付錢立刻建造，這不佔用你的建造次數。",
    "tip.give": "被你拿走牌的玩家，要依序各還一張。任何手牌都可以，把最好的留給自己吧。",
    "tip.crown":
      "皇帝即使遭刺殺，也要移交皇冠。持有者最先選角，再依座位順序輪流，所以交給你的上家最有利。",
    "tip.theater": "劇院可以讓你與對手盲換角色。這能打亂對方的計畫，但你不知道會換到什麼。",
    "tip.graveyard":
      "軍閥摧毀了一棟建築。付 1 枚金幣，墓地就能把它收進你的手牌，之後可以按原價建造。",
  },
  "zh-Hans": {
    how_to_play: "玩法介绍",
    "primer.draft": "挑选角色",
    "primer.draft.text": "每一轮，角色牌依次传递，每个人秘密挑选角色。",
    "primer.turn": "获取资源并建造",
    "primer.turn.text": "角色按顺位依次行动。轮到你时，拿金币或抽牌、使用技能并建造。",
    "primer.score": "建成你的城市",
    "primer.score.text": "有城市建成的那一轮就是最后一轮。建筑的造价就是分数，总分最高者获胜。",
    guide: "新手指引",
    "guide.start": "开始教学对局",
    "guide.got_it": "知道了",
    "guide.skip": "跳过指引",
    "how.goal":
      "目标是建造分数最高的城市。开局时你有 2 枚金币和 4 张建筑牌。牌桌只会提供符合规则的行动，所以你可以边玩边学。",
    "how.draft":
      "每一轮先移除几个角色，再从持有皇冠的人开始，每人秘密挑选一个。角色给你本轮的技能，它的数字决定你何时行动。点一下卡牌即可阅读说明。",
    "how.bluff":
      "刺客和盗贼指定的是角色，而不是玩家。所以要猜别人选了什么，也别总是选最明显的那一个。",
    "how.turn": "角色从 1 号开始依次被叫到。叫到你的角色时，亮出它并进行回合：",
    "how.gather": "获取资源：拿 2 枚金币，或抽 2 张牌并留下 1 张。",
    "how.build": "接着可以支付造价，建造手中的一座建筑。城市里不能有同名建筑。",
    "how.ability": "回合中随时可以使用一次角色技能。",
    "how.income": "带有彩色标志的角色还可以领取一次收入：你每有一座该类型的建筑就有一份。",
    "how.districts":
      "建筑牌上的金币数字是造价。建筑分为五类：贵族、宗教、商业、军事和独特。每座独特建筑都有自己的效果。",
    "how.end": "一旦有城市达到 7 座建筑，打完该轮后游戏结束，总分最高者获胜：",
    "how.score.cost": "每座建筑的得分等于它的造价。",
    "how.score.types": "集齐五种类型，加 3 分。",
    "how.score.complete": "最先建成的城市加 4 分，其他建成的城市加 2 分。",
    "how.score.uniques": "部分独特建筑另有加分。",
    "how.variants":
      "2 或 3 人游戏时，每人每轮选两个角色，城市需要 8 座建筑。在任何牌桌点“规则”，都能看到该局的卡牌和城市规模。",
    "how.all_cards": "查看所有卡牌",
    "tip.pick":
      "目标是建造最出色的城市：有城市达到 {size} 座建筑时游戏结束。每轮先秘密选一个角色，数字小的先行动。点卡牌阅读技能，然后选一个。",
    "tip.set_aside": "两人游戏时，你还要移除本轮的一个角色。选一个对手想要的吧。",
    "tip.turn":
      "叫到你的角色了。拿金币来支付手中的建筑；如果没有想建的，就抽牌。技能在这之前或之后都能用。",
    "tip.build":
      "现在可以建造：付得起的牌下方会有按钮，造价就是它的分数。使用技能、领取收入后，再结束回合。",
    "tip.keep":
      "留下的牌加入手牌，其余放回牌堆。金币数字是造价，也是分数。城市集齐五种颜色可加 3 分。",
    "tip.gather": "这时你必须先获取资源。金币用来支付建筑，抽牌则让你有更多建筑可建。",
    "tip.bewitch":
      "女巫会借用另一个角色的回合与技能。请指定很可能有人选的角色；如果没人选，你本轮就无法建造。",
    "tip.warrant":
      "被你放了令状的角色正在建造。如果那是签名的令状，你可以免费取得该建筑，对方则拿回金币。",
    "tip.threat":
      "勒索者发出两个威胁，只有一个是真的。付钱最保险；拒绝的话，如果是幌子就毫无损失，否则可能失去全部金币。",
    "tip.reveal":
      "揭开真威胁，可以拿走对方全部金币；揭开幌子则一无所获，还会让大家知道真威胁在哪里。",
    "tip.take": "这些是对手的手牌。拿一张加入手牌，或付钱立刻建造，这不占用你的建造次数。",
    "tip.give": "被你拿走牌的玩家，要依次各还一张。任何手牌都可以，把最好的留给自己吧。",
    "tip.crown":
      "皇帝即使被刺杀，也要移交皇冠。持有者最先选角，再按座位顺序轮流，所以交给你的上家最有利。",
    "tip.theater": "剧院可以让你与对手盲换角色。这能打乱对方的计划，但你不知道会换到什么。",
    "tip.graveyard":
      "军阀摧毁了一座建筑。付 1 枚金币，墓地就能把它收进你的手牌，之后可以按原价建造。",
  },
});
