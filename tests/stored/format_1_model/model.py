def play(params, rng):
    return {"heads": rng.random() < params["bias"], "cost": params["bias"] + rng.normal(0, 0.1)}
