"""Real networks x -> W2 (W1 x)^r fitted to a target: how low the loss can go, and where training ends.

The loss is E |f(x) - target(x)|^2, summed over the outputs.
"""
