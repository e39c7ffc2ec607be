"""The board's own few words. The French and Chinese are model-made, like the server's."""

_LANGUAGES = "en", "fr", "zh-Hant"
_WORDS = {
    "round": ("Round {}", "Manche {}", "第 {} 輪"),
    "deck": ("deck {}", "pioche {}", "牌庫 {}"),
    "tax": ("tax {}", "impôt {}", "稅金 {}"),
    "seat": ("Seat", "Siège", "座位"),
    "free": ("free", "libre", "空位"),
    "bot": ("bot", "robot", "機器人"),
    "gold": ("Gold", "Or", "金幣"),
    "cards": ("Cards", "Cartes", "手牌"),
    "points": ("Points", "Points", "分數"),
    "city": ("City", "Cité", "城市"),
    "hand": ("Hand", "Main", "手牌"),
    "characters": ("Characters", "Personnages", "角色"),
    "drawn": ("Choosing from", "À choisir", "待選"),
    "museum": ("Museum", "Musée", "博物館"),
    "signed_warrant": ("Signed warrant", "Mandat signé", "簽名的令狀"),
    "real_threat": ("Real threat", "Vraie menace", "真的威脅"),
    "face_up": ("set aside", "écarté", "已移出"),
    "killed": ("killed", "assassiné", "被刺殺"),
    "robbed": ("robbed", "volé", "被偷竊"),
    "bewitched": ("bewitched", "ensorcelé", "被施咒"),
    "warranted": ("warrant", "mandat", "令狀"),
    "threatened": ("threat", "menace", "威脅"),
    "scores": ("Final scores", "Scores finaux", "最終分數"),
}


def words(language: str) -> dict[str, str]:
    """The words in the catalogue's language, or in English."""
    column = _LANGUAGES.index(language) if language in _LANGUAGES else 0
    return {key: texts[column] for key, texts in _WORDS.items()}
