"""The arena's games as environments for reinforcement learning."""
