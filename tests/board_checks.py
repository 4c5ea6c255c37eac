"""What must hold of every board that the page draws."""


def assert_moves_point_at_their_cards(board, game):
    assert [legal.move for legal in board.legal] == game.legal_moves()
    for legal, move in zip(board.legal, game.legal_moves(), strict=True):
        source, target = board.piles[legal.source], board.piles[legal.target]
        if move.card:
            assert source.cards[legal.index - source.face_down] == move.card
            assert move.card not in source.cards[legal.index - source.face_down + 1 :]
            assert (source.name, target.name) == (move.source, move.target)
            assert target.suit in (None, move.card[1])
        else:
            assert source.kind == "stock"
