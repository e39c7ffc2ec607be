"""Where gold and cards can be. A stored fact names a place in a word or two, such as "hand 3"."""

from citadels.engine.model.board import Place

BANK, TAX, DECK, TABLE = "bank", "tax", "deck", "table"

# Indexed by seat number.
PURSE, HAND, DRAWN, CITY, MUSEUM = (
    [f"{zone} {number}" for number in range(9)]
    for zone in ("purse", "hand", "drawn", "city", "museum")
)

PLACES = {name: Place(name) for name in (BANK, TAX, DECK, TABLE)} | {
    name: Place(name.split()[0], number)
    for names in (PURSE, HAND, DRAWN, CITY, MUSEUM)
    for number, name in enumerate(names)
    if number
}
