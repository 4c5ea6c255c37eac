import gymnasium
import numpy as np
import plain_rules
from sample_games import DEAL, env_id

from solitaire_env import Game
from solitaire_env.render import board_image, board_text

BOARD = """\
Klondike Turn 3

 (21)    w             f      f      f      f
┌────┐ ┌────┐        ┌ ╌╌ ┐ ┌ ╌╌ ┐ ┌ ╌╌ ┐ ┌ ╌╌ ┐
│░░░░│ │ Q♣ │        ╎  ♣ ╎ ╎  ♦ ╎ ╎  ♥ ╎ ╎  ♠ ╎
└────┘ │ 8♦ │        └ ╌╌ ┘ └ ╌╌ ┘ └ ╌╌ ┘ └ ╌╌ ┘
       │ 8♥ │
       └────┘
 >t1<    t2     t3     t4     t5     t6     t7
┌────┐ ┌────┐ ┌────┐ ┌────┐ ┌────┐ ┌────┐ ┌────┐
│ K♣ │ │░░░░│ │░░░░│ │░░░░│ │░░░░│ │░░░░│ │░░░░│
└────┘ │ 8♣ │ │░░░░│ │░░░░│ │░░░░│ │░░░░│ │░░░░│
       └────┘ │ 5♠ │ │░░░░│ │░░░░│ │░░░░│ │░░░░│
              └────┘ > Q♦ < │░░░░│ │░░░░│ │░░░░│
                     └────┘ │ K♦ │ │░░░░│ │░░░░│
                            └────┘ │ Q♠ │ │░░░░│
                                   └────┘ │ 3♠ │
                                          └────┘"""


def test_the_text_board():
    game = Game.from_text(DEAL + "\nstock-seen: no")
    game.play("draw")
    assert board_text(game, move="QD:t4-t1") == BOARD
    assert "\x1b[31m Q♦ \x1b[0m" in board_text(game, colour=True)


def test_the_longest_column_stays_in_the_frame():
    game = Game.from_text(f"game: nationale; t1: {' '.join(plain_rules.DECK * 2)}")
    frame = np.array(board_image(game))
    assert frame.shape == np.array(board_image(Game.deal("nationale", 0))).shape
    assert (frame[-1] == frame[0, 0]).all()
    assert board_text(game).count("K♠") == 2


def test_human_mode_prints_each_step(capsys):
    env = gymnasium.make(env_id("klondike-turn1"), render_mode="human")
    env.reset(seed=0)
    env.step(0)
    assert capsys.readouterr().out.count("Klondike Turn 1") == 2


def test_a_batch_renders_each_game():
    envs = gymnasium.make_vec(env_id("nationale"), 2, render_mode="ansi", deals=[4])
    envs.reset()
    assert envs.render() == (board_text(Game.deal("nationale", 4)),) * 2
