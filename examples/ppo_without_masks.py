"""Plain PPO, which cannot mask, learning Turn 1 where an illegal action plays a random legal one.

python examples/ppo_without_masks.py [STEPS] [DEALS] [SPLIT]
"""

import sys

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from solitaire_agents.sb3 import SolitaireVecEnv
from solitaire_env import Simulator
from solitaire_experiments.evaluation import compare, evaluate, results_text

GAME = "klondike-turn1"
SIMULATOR = Simulator(GAME)
FIRST_FACE_UP = 5


class FewInputs(BaseFeaturesExtractor):
    """The cards that lie on face-down ones, and the mask as a mere input.

    Given the whole observation, plain PPO had not found the legal actions after 800,000 steps.
    """

    def __init__(self, space):
        super().__init__(space, features_dim=52 + SIMULATOR.action_count)

    def forward(self, observations):
        tensors = SIMULATOR.tensors(observations)
        return torch.cat([tensors["cards"][..., FIRST_FACE_UP], tensors["action_mask"]], dim=1)


def main(steps=600_000, deals=1000, split="tuning"):
    torch.set_num_threads(1)
    rewards = {"illegal_reward": -0.5, "turned_reward": 1.0, "built_reward": 0.0}
    model = PPO(
        "MlpPolicy",
        SolitaireVecEnv(GAME, 512, on_illegal="random", **rewards),
        n_steps=8,
        batch_size=1024,
        n_epochs=1,
        learning_rate=lambda remaining: 0.03 * remaining,
        gamma=0.3,
        ent_coef=0.03,
        policy_kwargs={"net_arch": [], "features_extractor_class": FewInputs},
        seed=0,
    ).learn(int(steps))

    # The model plays as it was trained, and then again without the help of random moves.
    results = compare(GAME, [model, "random"], int(deals), split=split)
    results.append(evaluate(GAME, model, int(deals), split=split, on_illegal="terminate"))
    print(results_text(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
