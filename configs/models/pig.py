"""Pig. Roll as often as you dare, and bank the sum; but a 1 loses the whole turn."""


def turn(score, params, rng):
    """The choice: roll on until the turn is worth `hold_at`, or would win."""
    points = 0
    while points < params["hold_at"] and score + points < params["target"]:
        roll = 1 + int(6 * rng.random())
        if roll == 1:
            return 0
        points += roll
    return points


def play(params, rng):
    scores, history, player = [0, params["head_start"]], [], 0
    while True:
        scores[player] += turn(scores[player], params, rng)
        history.append(tuple(scores))
        if scores[player] >= params["target"]:
            return {"first_player_wins": player == 0, "score_history": history}
        player = 1 - player
