from tests.cli.terminal import terminal


def test_a_player_talks_at_the_table_and_a_spectator_reads_it(citadels):
    with terminal("play --name Ada --players 2 --friends 1") as host:
        game_id = host.expect(r"Game (\w+)\.")[1]
        host.expect("free")
        host.type("say [red]Hello, World")
        host.expect(r"» Ada: \[red\]Hello, World")
        host.type("mute 2")
        host.expect("No person sits in seat 2")
        assert citadels(f"chat {game_id} Again").out == "» Ada: [red]Hello, World\n» Ada: Again\n"
        host.expect("» Ada: Again")
    assert "no player" in citadels(f"chat {game_id} Hi --token-file nobody").err
