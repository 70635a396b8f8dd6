"""Seeded random boards that use every key of the format."""


def _card(random, squares):
    moves = [
        {},
        {"go_to": random.randint(1, squares - 1)},
        {"move": random.choice([-2, 1, 3])},
        {"advance_to": random.randint(2, squares - 1)},
    ]
    others = [{"pay": 2}, {"collect": 1}, {"miss_turns": 1}, {"roll_again": True}]
    return random.choice(moves) | random.choice(others)


def _square(random):
    return random.choice(
        [
            {"hole": True},
            {"money": random.choice([1, -2, [1, -3]])},
            {"miss_turns": random.randint(1, 2)},
            {"roll_again": True},
            {"move_again": True},
            {"move": random.choice([-1, 2])},
            {"deck": "luck"},
            {"deck": "luck", "money": -1},
            {"hold": {"leave_on": 3, "tries": 2, "fine": 1}},
            {"hold": {"tries": 2, "only_if_sent": True}},
            {"die": "d2"},
            {"jumps": {"1": 5}},
            {"name": "Inn"},
        ]
    )


def random_board(random, seats=1, chooses=False):
    """Small enough to solve for the whole table. It may have a loop that is refused."""
    squares = random.randint(7, 10)
    free = random.sample(range(2, squares), squares - 2)
    board = {"squares": squares, "start": random.randint(0, 1)}
    board["overshoot"] = random.choice(["finish", "stay", "bounce", "wrap"])
    board["portal_takes_turn"] = random.random() < 0.2
    money = {"start": random.randint(3, 7), "square_cost": random.choice([0, 1])}
    money["on_bankrupt"] = random.choice(["out", "out", "restart", "pay_what_you_can"])
    if board["overshoot"] == "wrap":
        board["laps"] = random.randint(1, 2)
        money["pass_start"] = random.randint(0, 1)
    if money["on_bankrupt"] == "out":
        money |= random.choice([{}, {}, {"broke_at_zero": True}, {"win_at": 9}])
    penalty = {"after": 2} | _card(random, squares)
    turn = random.choice([{}, {}, {"again_on": 3}, {"again_on": 3, "penalty": penalty}])
    if not board["start"] and random.random() < 0.4:
        turn |= {"enter_on": [1, 3], "enter_at": 2}
    portal = {"from": free.pop(), "to": random.choice([1, free[0], squares])}
    portal |= {"cost": random.randint(0, 2), "chance": random.choice([1, "1/2"])}
    document = {
        "board": board,
        "die": "d3",
        "money": money,
        "turn": turn,
        "portal": [portal],
        "decks": {"luck": {"size": 3, "cards": [_card(random, squares) for _ in range(2)]}},
        "square": [{"at": free.pop()} | _square(random) for _ in range(3)],
    }
    if chooses:
        match random.randrange(3):
            case 0:
                portal["optional"] = True
            case 1:
                turn["pick_one_of"] = 2
            case 2:
                fork = min(free)
                document["square"].append({"at": fork, "next": [fork + 1, squares]})
    if seats > 1:
        meet = random.choice([{}, {"meet": "send_back"}, {"meet": "swap"}, {"meet": "block"}])
        document["players"] = {"count": seats} | meet
        if random.random() < 0.3:
            document["square"][0] = {"at": free.pop(), "hold": {"until_replaced": True}}
    return document
