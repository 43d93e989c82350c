"""Trains the network of network.py against builtin:tight, by policy gradient with a learned baseline."""

import argparse

import numpy as np
from felt_arena_sim import Tables
from network import GAME, Floats, Outputs, Weights, forward
from numpy.typing import NDArray

TABLES = 1024
STEPS_PER_UPDATE = 8
UPDATES_PER_REPORT = 100
HIDDEN = 64
LEARNING_RATE = 0.003
ENTROPY_BONUS = 0.01
REWARD_UNIT = 10 * GAME.big_blind


def first_weights(rng: np.random.Generator) -> Weights:
    return {
        "hidden": rng.normal(0, 0.2, (GAME.observation_size, HIDDEN)).astype(np.float32),
        "policy": np.zeros((HIDDEN, len(GAME.actions)), np.float32),
        "value": np.zeros(HIDDEN, np.float32),
    }


def pick(probabilities: Floats, rng: np.random.Generator) -> NDArray[np.int64]:
    """Samples an action for each row. One with no probability is never picked."""
    actions: NDArray[np.int64] = (probabilities / rng.exponential(size=probabilities.shape)).argmax(axis=1)
    return actions


def gradient(
    weights: Weights, observation: Floats, outputs: Outputs, actions: NDArray[np.int64], result: Floats
) -> Weights:
    """Returns the direction that favours actions which did better than expected, and corrects the value."""
    hidden, probabilities, value = outputs
    advantage = result - value
    chosen = np.eye(len(GAME.actions), dtype=np.float32)[actions]
    surprise = -np.log(probabilities + 1e-12)
    entropy = (probabilities * surprise).sum(axis=1, keepdims=True)
    by_score = advantage[:, None] * (chosen - probabilities)
    by_score += ENTROPY_BONUS * probabilities * (surprise - entropy)
    by_hidden = (by_score @ weights["policy"].T + np.outer(advantage, weights["value"])) * (hidden > 0)
    return {"hidden": observation.T @ by_hidden, "policy": hidden.T @ by_score, "value": hidden.T @ advantage}


def train(updates: int, seed: int) -> Weights:
    rng = np.random.default_rng(seed)
    weights = first_weights(rng)
    mean_squares = {name: np.zeros_like(values) for name, values in weights.items()}
    tables = Tables(GAME, count=TABLES, seed=seed, bots={1: "tight"}, rotate=True)
    step = tables.reset()
    for update in range(1, updates + 1):
        played = []
        for _ in range(STEPS_PER_UPDATE):
            outputs = forward(weights, step.observation, step.mask)
            actions = pick(outputs.probabilities, rng)
            before, step = step, tables.step(actions)
            reward = step.reward[np.arange(TABLES), before.seat] / REWARD_UNIT
            played.append((before.observation, outputs, actions, step.done, reward))

        # A hand that is still in play counts for what the network expects of it.
        result: Floats = forward(weights, step.observation, step.mask).value
        gradients = []
        for observation, outputs, actions, done, reward in reversed(played):
            result = np.where(done, reward, result).astype(np.float32)
            gradients.append(gradient(weights, observation, outputs, actions, result))

        # This is RMSProp, with a rate that falls to 0.
        rate = LEARNING_RATE * (1 - update / updates)
        for name in weights:
            total = np.sum([each[name] for each in gradients], axis=0)
            mean_squares[name] += (total**2 - mean_squares[name]) / min(update, 100)
            weights[name] += rate * total / (np.sqrt(mean_squares[name]) + 1e-3)

        if update % UPDATES_PER_REPORT == 0:
            score = 100 * tables.chips[0] / tables.hands / GAME.big_blind
            print(f"update {update} of {updates}: {score:+.1f} bb/100 in {tables.hands:,} hands", flush=True)
            step = tables.reset()
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", default="network.npz")
    arguments = parser.parse_args()
    np.savez(arguments.out, allow_pickle=False, **train(arguments.updates, arguments.seed))
