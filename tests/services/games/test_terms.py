"""A client is told what each offer costs."""

from citadels.v1.board_pb2 import Place, Terms


async def test_an_offer_that_gives_up_a_district_says_so_in_data_and_in_words(ann):
    builder = {"gold": 2, "hand": ["palace"], "city": ["framework"], "characters": ["king"]}
    options = {"bots": ["greedy"], "start_when_full": True}
    created = await ann.CreateGame(position={"seats": [builder, {}]}, options=options)
    await ann.answer(await ann.now(created.game.id), "take_gold")

    build, end = (await ann.now(created.game.id)).view.prompt.offers

    assert build.terms == Terms(
        districts_gained=["palace"], districts_lost=["framework"], lost_to=Place(zone="deck")
    )
    assert build.label == "Build a Palace by destroying your Framework"
    assert end.terms == Terms()
