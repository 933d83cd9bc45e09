raise RuntimeError("the weights are missing")
