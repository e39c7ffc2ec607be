from citadels.services.runtime.broadcast import KEPT, Broadcast


class Reader:
    position = woken = 0

    def wake(self):
        self.woken += 1


def kept(broadcast):
    return [entry for position in range(broadcast.end) if (entry := broadcast.after(position))]


def test_it_keeps_what_a_reader_lacks_but_only_so_much():
    broadcast, reader = Broadcast(), Reader()
    broadcast.readers.add(reader)
    for position in range(1, 101):
        broadcast.add(position, position)
    assert (kept(broadcast), reader.woken) == ([*range(101 - KEPT, 101)], 100)
    reader.position = 98
    broadcast.add(101, 101)
    assert kept(broadcast) == [99, 100, 101]
    broadcast.leave(reader)
    assert kept(broadcast) == [101]


def test_after_a_gap_no_entry_is_given_for_another_position():
    broadcast = Broadcast()
    broadcast.readers.add(Reader())
    for position in 1, 2, 5:
        broadcast.add(position, position)
    assert [broadcast.after(position) for position in range(6)] == [None] * 4 + [5, None]
